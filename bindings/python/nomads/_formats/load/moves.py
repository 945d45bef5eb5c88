"""Lines of moves, with their numbers, bullets and commas."""

import re

from nomads._base.checks import quoted
from nomads._base.document import Document
from nomads._model.game import Game

_LABEL = r"(?:\(?\d++(?:\s*+[.):][.):,;-]*+|[\s,;-]++(?=[^\W\d]))\s*+|[-*\u2022]\s++)(?=\S)"
_NUMBER_OR_MOVE = r"(?P<number>\d{1,9})(?P<gap>[\s,;-]++)(?P<rest>\d.*)"

Lines = list[tuple[int | None, str]]


def moves_in(document: Document, game: Game) -> Lines:
    """Each move with its line, or with None if it is listed under `moves`."""
    for line, title in enumerate(document.titles, 1):
        if title and all(is_move(game, move) for move in split_moves(game, title) or [title]):
            problem = f"{quoted(title)}: the moves come after the header"
            raise document.error(problem, "moves", line)
    listed = document.entries.get("moves") or []
    listed = str(listed).splitlines() if isinstance(listed, str | int) else listed
    if not isinstance(listed, list) or not all(isinstance(move, str | int) for move in listed):
        raise document.error("moves: expected a list of moves, each in quotes", "moves")
    lines: Lines = [(None, str(text).partition("#")[0].strip()) for text in listed]
    lines = _without_bare_numbers(document, game, [*lines, *document.moves])
    return [(line, move) for line, text in lines for move in split_moves(game, text)]


def split_moves(game: Game, line: str) -> list[str]:
    """The moves of one line, in words that `game.move` may still refuse."""
    if is_move(game, line):
        return [line]
    line = re.sub(f"^{_LABEL}", "", line).rstrip(",;. \t")
    if is_move(game, line):
        return [line]
    if not re.fullmatch(r"[\d\s,;-]++", line):
        return [move.strip() for move in re.split("[,;]", line) if move.strip()]
    # Digits may run together, but in "12, 4" the 12 is likelier to be a move's number.
    run_together = _has_one_digit_moves(game) and not re.fullmatch(r"\d++\D++\d", line)
    return re.findall(r"\d" if run_together else r"\d+", line)


def is_move(game: Game, text: str) -> bool:
    try:
        game.move(text)
    except ValueError:
        return False
    return True


def _has_one_digit_moves(game: Game) -> bool:
    return all(len(game.move(number).text) == 1 for number in range(game.num_moves))


def _without_bare_numbers(document: Document, game: Game, lines: Lines) -> Lines:
    """Where moves are numbers, `2, 4` is two of them, unless such lines count up from 1."""
    bare, row, moves = {}, 0, 0
    for index, (_, text) in enumerate(lines):
        row += bool(text)
        if (found := re.fullmatch(_NUMBER_OR_MOVE, text)) and not is_move(game, text):
            if int(found["number"]) not in (row, moves + 1):
                return lines
            bare[index], text = found, found["rest"]
        moves += len(split_moves(game, text))
    # A number that is no move settles it, and so does a spreadsheet's column of numbers.
    if any(
        not is_move(game, found["number"])
        or (re.search("[\t-]", found["gap"]) and is_move(game, found["rest"].rstrip(",;. \t")))
        for found in bare.values()
    ):
        return [
            (line, bare[n]["rest"] if n in bare else text) for n, (line, text) in enumerate(lines)
        ]
    if len(bare) == row > 1:
        first = bare[min(bare)]
        problem = (
            f"{quoted(first[0])}: the lines count up, so 1 may be a move or its number. "
            f'Write a number like "1. {first["rest"]}", or put one move on each line'
        )
        raise document.error(problem, "moves", lines[min(bare)][0])
    return lines
