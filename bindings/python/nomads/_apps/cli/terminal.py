"""The prompt of `nomads play`."""

import contextlib
import itertools
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from nomads._advice.adviser import Adviser
from nomads._advice.log import score_parts
from nomads._apps.cli.advice import advice_lines, event_lines, think, wrapped_moves
from nomads._apps.cli.common import say
from nomads._apps.host import Host, Step, idea_in
from nomads._base.checks import hint, nearest, printable, quoted
from nomads._base.files import MAX_TEXT_BYTES, check_size, plain, typed_path
from nomads._base.saving import write_atomically
from nomads._formats.load.moves import typed_entries
from nomads._games.drawing.text import COLUMNS, wrapped
from nomads._games.kit import events_of, kit_of
from nomads._games.pictures import short_board, status, text_board
from nomads._model.state import movers_view

_HELP = """\
Type a move, or just its end if only one move ends so. Commas separate several.
  hint        the best turns here
  hint MOVE   what your own move would cost
  help CARD   what a card does
  moves       every legal move
  board       the position in full
  undo, redo  take back your last entry, or play it again
  save FILE   write the game to a file, which nomads play FILE goes on from
  quit        leave"""
_WORDS_TO_QUIT = ("quit", "exit", "q")
_MOVES_LISTED = 24
_TURNS_HINTED = 3


class Terminal:
    def __init__(self, host: Host, hints: Adviser, own_files: Iterable[Path]) -> None:
        self._host, self._hints = host, hints
        self._own_files = {path.resolve() for path in own_files}
        self._file: Path | None = None
        self._saves_itself = False
        self._saved = list(host.session.moves)
        self._seats = host.session.seats
        self._with_argument = {"help": self._help, "hint": self._hint, "save": self._save_command}
        self._commands: dict[str, Callable[[], None]] = {
            **{word: partial(command, "") for word, command in self._with_argument.items()},
            "moves": lambda: self._list_moves(sys.maxsize),
            "board": lambda: say("", text_board(self._host.seen, self._seats)),
            "undo": partial(self._travel, "Took back", host.undo),
            "redo": partial(self._travel, "Played again:", host.redo),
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
            agent = spec if spec.kind == "class" else spec.name
            say(f"{self._seats.name(seat)} is played by {agent}.")
        if not host.deals:
            say("Enter every seat's moves, and each card or tile that is turned.")
        if host.deals or host.session.game._facts.hidden:
            say(
                self._seats.named(
                    f"You are seat {host.viewer if host.deals else host.session.seat}."
                )
            )
        say(_HELP)
        if sys.stdin.isatty():
            with contextlib.suppress(ImportError):
                import readline

                readline.set_completer_delims(",")
                readline.set_completer(self._complete)
                readline.parse_and_bind("tab: complete")

    def _complete(self, start: str, index: int) -> str | None:
        words = [*map(str, self._host.session.next_moves()), *self._commands, "quit"]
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
        if command := self._with_argument.get(word.lower()):
            self._attempt(partial(command, rest.strip()))
            return
        entries = typed_entries(self._host.session.game, " ".join(line.lower().split()))
        for number, entry in enumerate(entries):
            if entry in self._commands:
                self._attempt(self._commands[entry])
            elif not self._enter(entry, number > 0):
                break

    @staticmethod
    def _attempt(action: Callable[[], None]) -> None:
        try:
            action()
        except (ValueError, OSError) as error:
            say(f"error: {error}")

    def _enter(self, entry: str, goes_on_a_list: bool) -> bool:
        """Plays what the person typed, and returns whether it could be."""
        try:
            step = self._host.enter(entry, goes_on_a_list)
        except ValueError as error:
            if command := nearest(entry, [*self._commands, "quit"]):
                say(f"error: there is no command {entry} (did you mean {command}?)")
            else:
                say(f"error: {error}")
            return False
        if step is not None:
            self._go_on(new_turn=False, entered=step)
        elif not goes_on_a_list:
            say("That was forced, and has been played for you.")
        return True

    def _go_on(self, new_turn: bool, entered: Step | None = None) -> None:
        """Plays and tells all that needs no entry, and then says what is wanted."""
        mover = entered and entered.player
        steps = itertools.chain([entered] if entered else [], self._host.advance())
        for player, run in itertools.groupby(steps, lambda step: step.player):
            new_turn |= player not in (None, mover)
            self._tell(list(run))
        self._save_if_kept()
        position = self._host.seen
        board, rows = text_board(position, self._seats).split("\n"), _rows()
        if len(board) + 4 > rows:  # it is shown after every entry, or it would scroll off
            board = short_board(position, self._seats)
        elif new_turn or position.is_over or position.player not in (None, mover):
            board = ["", *board]
        else:
            board = [f"{status(position, self._seats)}."]
        say(*board)
        if position.is_over:
            self._tell_scores()
        self._list_moves(_MOVES_LISTED, max(rows - len(board) - 1, 1))

    def _tell(self, steps: list[Step]) -> None:
        player = steps[0].player
        yours = player == self._host.viewer or not self._host.deals
        moves = [f"{step.move}{' (forced)' * (step.forced and yours)}" for step in steps]
        say(_wrapped(f"{'Drawn' if player is None else self._seats.name(player)}: ", moves))
        events = events_of(steps[0].before, (step.move for step in steps))
        if lines := event_lines(events, player, self._seats):
            say(*lines)

    def _tell_scores(self) -> None:
        session = self._host.session
        for seat, parts in enumerate(score_parts(session)):
            if len(parts) > 1:
                summands = (f"{points} for {part}" for part, points in parts.items() if points)
                say(
                    _wrapped(
                        f"{self._seats.name(seat)} has {session.position.scores[seat]}: ", summands
                    )
                )

    def _list_moves(self, most: int, rows: int = sys.maxsize) -> None:
        moves = self._host.session.next_moves()
        every = wrapped_moves("Moves: ", moves, COLUMNS)
        if not moves:
            say("The game is over. You may still save it, undo, or quit.")
        elif len(moves) <= most and len(every) <= rows:
            say(*every)
        else:
            kinds = {move.text.split()[0]: move for move in moves}.values()
            label = f"There are {len(moves)} moves, which moves lists, such as "
            say(*wrapped_moves(label, kinds, COLUMNS)[:rows])

    def _help(self, card: str) -> None:
        if not card:
            say(_HELP)
            return
        game = self._host.session.game
        glossary = kit_of(game.name)._glossary(self._host.seen)
        words = card.lower().split()
        known = [name for name in ("-".join(words), "".join(words)) if name in glossary]
        if not known:
            raise ValueError(
                f"there is no card {quoted(card)}{hint(card.lower(), glossary) if glossary else ''}"
            )
        say(*wrapped([f"{known[0]}: {self._seats.named(glossary[known[0]])}"]))

    def _hint(self, line: str) -> None:
        view = movers_view(self._host.seen)
        ideas = [idea_in(line, view)] if line else []
        advice, _ = think(self._hints, view, _TURNS_HINTED, ideas)
        say(*advice_lines(advice, self._seats, asked=bool(ideas)))
        if guessed := sorted(self._host.session.guessed):
            say(f"This rests on a guess at {' and '.join(guessed)}.")

    def _travel(self, words: str, way: Callable[[], object]) -> None:
        say(f"{words} {way()}.")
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


def _rows() -> int:
    """Output that goes to no terminal has room for anything."""
    return shutil.get_terminal_size((COLUMNS, sys.maxsize)).lines


def _wrapped(label: str, moves: Iterable[object]) -> str:
    return "\n".join(wrapped_moves(label, moves, COLUMNS))
