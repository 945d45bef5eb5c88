"""Lines of moves, with their numbers, bullets and commas."""

import contextlib
import re
from collections.abc import Iterator

from nomads._base.checks import quoted
from nomads._base.document import Document
from nomads._base.files import plain
from nomads._model.game import Game, Move

_BULLET = r"[-*\u2022]\s++"
_MARKED_NUMBER = r"\(?\d++\s*+[.):][.):,;-]*+\s*+"
_NUMBER_BEFORE_WORD = r"\d++[\s,;-]++(?=[^\W\d])"
_LABEL = rf"^(?:{_BULLET}|{_MARKED_NUMBER}|{_NUMBER_BEFORE_WORD})(?=\S)"
_DIGITS = r"(?:\d++\s*+[,;-]?\s*+)++"
_NUMBER_OR_MOVE = re.compile(r"(?P<number>\d{1,9})(?P<gap>[\s,;-]++)(?P<rest>\d.*)")

NumberedLine = tuple[int | None, str]


def moves_in(document: Document, game: Game) -> Iterator[NumberedLine]:
    """Each move with its line, or with None if it is listed under `moves`."""
    for number, title in document.titles.items():
        if (moves := split_moves(game, title)) and all(is_move(game, move) for move in moves):
            problem = f"{quoted(title)}: the moves come after the header"
            raise document.error(problem, "moves", number)
    if document.follows_moves("moves"):
        raise document.error("moves: a list of moves comes before the lines of moves", "moves")
    listed = [] if document.entries.get("moves") is None else document.entries["moves"]
    listed = str(listed).splitlines() if isinstance(listed, str | int) else listed
    if not isinstance(listed, list) or not all(isinstance(move, str | int) for move in listed):
        raise document.error("moves: expected a list of moves, each in quotes", "moves")
    lines: list[NumberedLine] = [(None, str(text).partition("#")[0].strip()) for text in listed]
    lines = [(line, text) for line, text in [*lines, *document.moves] if text]
    lines = _without_bare_numbers(document, game, lines)
    return ((line, move) for line, text in lines for move in split_moves(game, text))


def split_moves(game: Game, line: str) -> list[str]:
    """The moves of one line, in words that `game.move` may still refuse."""
    # A game's own notation may have commas, or start with a number.
    if is_move(game, line):
        return [line]
    text = re.sub(_LABEL, "", line).rstrip(",;. \t")
    if is_move(game, text):
        return [text]
    if re.fullmatch(_DIGITS, text):
        # Digits may run together, but in "12, 4" the 12 is likelier to be a move's number.
        run_together = _has_one_digit_moves(game) and not re.fullmatch(r"\d++\D++\d", text)
        return re.findall(r"\d" if run_together else r"\d+", text)
    return [move.strip() for move in re.split("[,;]", text) if text]


def typed_entries(game: Game, line: str) -> list[str]:
    """The moves of a line that a person typed at a prompt."""
    return list(filter(None, split_moves(game, plain(line).partition("#")[0].strip())))


def meant_by(entry: str, moves: list[Move], game: Game) -> list[Move]:
    """The moves that the entry is, or is the end of, in any spelling that the game reads."""
    spelt, ending = readings(entry, moves, game), f" {' '.join(entry.lower().split())}"
    return [move for move in moves if move in spelt or move.text.endswith(ending)]


def readings(entry: str, moves: list[Move], game: Game) -> set[Move]:
    """What the entry spells, legal or not: alone, or after the first word of one of these moves."""
    spelt = set()
    for verb in {"", *(move.text.split()[0] for move in moves)}:
        with contextlib.suppress(ValueError):
            spelt.add(game.move(f"{verb} {entry}"))
    return spelt


def is_move(game: Game, text: str) -> bool:
    try:
        game.move(text)
    except ValueError:
        return False
    return True


def _has_one_digit_moves(game: Game) -> bool:
    return all(len(game.move(number).text) == 1 for number in range(game.num_moves))


def _without_bare_numbers(
    document: Document, game: Game, lines: list[NumberedLine]
) -> list[NumberedLine]:
    """Where moves are numbers, `2, 4` is two of them, unless such lines count up from 1."""
    if not any(_NUMBER_OR_MOVE.fullmatch(text) for _, text in lines):
        return lines
    numbered, shortened, played = [], list(lines), 0
    for row, (line, text) in enumerate(lines):
        if (found := _NUMBER_OR_MOVE.fullmatch(text)) and not is_move(game, text):
            if int(found["number"]) - 1 not in (row, played):
                return lines
            numbered.append(found)
            shortened[row] = (line, text := found["rest"])
        moves = split_moves(game, text)
        if not all(is_move(game, move) for move in moves):
            break  # the file is refused at this line, whichever way it is read
        played += len(moves)
    if any(_is_surely_numbered(game, found) for found in numbered):
        return shortened
    if len(numbered) == len(lines) > 1:
        problem = (
            f"{quoted(numbered[0][0])}: the lines count up, so 1 may be a move or its number. "
            f"Write a number like {quoted('1. ' + numbered[0]['rest'])}, or one move a line"
        )
        raise document.error(problem, "moves", lines[0][0])
    return lines


def _is_surely_numbered(game: Game, line: re.Match[str]) -> bool:
    """The number is no move, or a tab or a dash sets it apart from a single one."""
    is_set_apart = re.search("[\t-]", line["gap"]) and len(split_moves(game, line["rest"])) == 1
    return bool(is_set_apart) or not is_move(game, line["number"])
