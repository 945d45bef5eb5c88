"""The prompt of `nomads play`."""

import contextlib
import itertools
import os
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from nomads._advice.adviser import Adviser
from nomads._apps.cli.advice import advice_lines, think, wrapped_moves
from nomads._apps.cli.common import say
from nomads._apps.host import Host, Step
from nomads._base.checks import nearest, printable
from nomads._base.files import MAX_TEXT_BYTES, check_size, plain, typed_path
from nomads._base.saving import write_atomically
from nomads._games.pictures import status, text_board
from nomads._model.game import Game, Move

_HELP = """\
Type a move, or just its end if only one move ends so. Commas separate several.
  hint        the best moves here
  moves       every legal move
  board       the position
  undo        take back your last entry
  save FILE   write the game to a file, which nomads play FILE goes on from
  quit        leave"""
_WORDS_TO_QUIT = ("quit", "exit", "q")
_MOVES_LISTED = 24
_COLUMNS = 80


class Terminal:
    def __init__(self, host: Host, hints: Adviser, own_files: Iterable[Path]) -> None:
        self._host, self._hints = host, hints
        self._own_files = {path.resolve() for path in own_files}
        self._file: Path | None = None
        self._saves_itself = False
        self._saved = list(host.session.moves)
        self._just_forced: list[Move] = []
        self._commands: dict[str, Callable[[], None]] = {
            "help": lambda: say(_HELP),
            "hint": self._hint,
            "moves": lambda: self._list_moves(sys.maxsize),
            "board": self._show_board,
            "undo": self._undo,
        }

    def keep_saving(self, path: Path) -> None:
        self._save(path)
        self._saves_itself = True

    def run(self) -> None:
        self._introduce()
        try:
            self._go_on(new_turn=True)
            while (line := self._read_line()) is not None and line.lower() not in _WORDS_TO_QUIT:
                self._obey(line)
        finally:
            self._rescue()

    def _introduce(self) -> None:
        host = self._host
        for seat, spec in host.agents.items():
            say(f"Seat {seat} is played by {spec if spec.kind == 'class' else spec.name}.")
        if not host.deals:
            say("Enter every seat's moves, and each card or tile that is turned.")
        if host.deals or host.session.game._facts.hidden:
            say(f"You are seat {host.viewer if host.deals else host.session.seat}.")
        say(_HELP)
        if sys.stdin.isatty():
            with contextlib.suppress(ImportError):
                import readline

                readline.set_completer_delims(",")
                readline.set_completer(self._complete)
                readline.parse_and_bind("tab: complete")

    def _complete(self, start: str, index: int) -> str | None:
        words = [*map(str, self._host.seen._next_moves()), *self._commands, "save ", "quit"]
        matches = [word for word in words if word.startswith(start.lstrip().lower())]
        return matches[index] if index < len(matches) else None

    def _read_line(self) -> str | None:
        if sys.stdin.isatty():
            try:
                return plain(input("> ")).strip()
            except EOFError:
                return None
        data = sys.stdin.buffer.readline(MAX_TEXT_BYTES + 1)
        check_size(len(data), MAX_TEXT_BYTES, "<stdin>")
        line = plain(data.decode(errors="replace")).strip()
        if not data:
            return None
        say(f"> {line}")  # so that a transcript reads as it would on a terminal
        return line

    def _obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        if word.lower() == "save":
            self._attempt(lambda: self._save_command(rest.strip()))
            return
        entries = line.partition("#")[0].split(",")
        for entry in filter(None, (" ".join(entry.lower().split()) for entry in entries)):
            if entry in self._commands:
                self._attempt(self._commands[entry])
            elif not self._enter(entry):
                break

    @staticmethod
    def _attempt(action: Callable[[], None]) -> None:
        try:
            action()
        except (ValueError, OSError) as error:
            say(f"error: {error}")

    def _enter(self, entry: str) -> bool:
        """Plays what the person typed, and returns whether it could be."""
        position = self._host.seen
        mover = position.player
        fitting = _meant_by(entry, position._next_moves(), position.game)
        try:
            step = self._host.play(fitting[0] if len(fitting) == 1 else entry)
        except ValueError as error:
            if not fitting and _meant_by(entry, self._just_forced, position.game):
                say("That was forced, and has been played for you.")
                return True
            command = nearest(entry, [*self._commands, "save", "quit"])
            if len(fitting) > 1:
                say(_wrapped("error: that could be ", fitting))
            elif command is not None:
                say(f"error: there is no command {entry} (did you mean {command}?)")
            else:
                say(f"error: {error}")
            return False
        self._go_on(new_turn=False, entered=step if step.move.text != entry else None, mover=mover)
        return True

    def _go_on(self, new_turn: bool, entered: Step | None = None, mover: int | None = None) -> None:
        """Plays and tells all that needs no entry, and then says what is wanted."""
        self._just_forced = []
        steps = itertools.chain([entered] if entered else [], self._host.advance())
        for player, run in itertools.groupby(steps, lambda step: step.player):
            told = list(run)
            new_turn |= player not in (None, mover)
            self._just_forced += [step.move for step in told if step.forced]
            yours = player == self._host.viewer or not self._host.deals
            moves = [f"{step.move}{' (forced)' * (step.forced and yours)}" for step in told]
            say(_wrapped("Drawn: " if player is None else f"Seat {player}: ", moves))
        self._save_if_kept()
        position = self._host.seen
        if new_turn or position.is_over or position.player not in (None, mover):
            self._show_board()
        else:
            say(f"{status(position)}.")
        self._list_moves(_MOVES_LISTED)

    def _show_board(self) -> None:
        say("", text_board(self._host.seen))

    def _list_moves(self, most: int) -> None:
        moves = self._host.seen._next_moves()
        if not moves:
            say("The game is over. You may still save it, undo, or quit.")
        elif len(moves) > most:
            kinds = {move.text.split()[0]: move for move in moves}
            say(
                _wrapped(
                    f"There are {len(moves)} moves, which moves lists, such as ", kinds.values()
                )
            )
        else:
            say(_wrapped("Moves: ", moves))

    def _hint(self) -> None:
        say(*advice_lines(think(self._hints, self._host.seen)[0]))

    def _undo(self) -> None:
        say(f"Took back {self._host.undo()}.")
        self._go_on(new_turn=True)

    def _save_command(self, name: str) -> None:
        path = typed_path(name.strip("\"'")) if name else self._file
        if path is None:
            raise ValueError("say where, as in: save game.txt")
        self._save(path)
        say(f"Saved to {path}.")

    def _save(self, path: Path) -> None:
        if path.exists() and path.resolve() not in self._own_files:
            raise ValueError(f"{printable(path)} already exists, so choose another name")
        write_atomically(path, self._host.session.text().encode())
        self._own_files.add(path.resolve())
        self._file, self._saved = path, list(self._host.session.moves)

    def _save_if_kept(self) -> None:
        if self._saves_itself and (path := self._file) is not None:
            self._attempt(lambda: self._save(path))

    def _rescue(self) -> None:
        """A slip of the finger must not lose an evening's game."""
        if sys.stdin.isatty() and self._saved != self._host.session.moves:
            handle, name = tempfile.mkstemp(prefix="nomads-", suffix=".txt")
            with os.fdopen(handle, "w", encoding="utf-8") as file:
                file.write(self._host.session.text())
            say("", f"The game is kept in {name}")


def _meant_by(entry: str, moves: list[Move], game: Game) -> list[Move]:
    """The moves that the entry is the end of, in any spelling that the game reads."""
    spelt = set()
    for verb in {"", *(move.text.split()[0] for move in moves)}:
        with contextlib.suppress(ValueError):
            spelt.add(game.move(f"{verb} {entry}"))
    return [move for move in moves if move in spelt or move.text.endswith(f" {entry}")]


def _wrapped(label: str, moves: Iterable[object]) -> str:
    return "\n".join(wrapped_moves(label, moves, _COLUMNS))
