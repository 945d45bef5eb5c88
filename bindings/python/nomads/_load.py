"""Reading records."""

from nomads._checks import printable
from nomads._files import PathLike, read_text
from nomads._game import game
from nomads._state import State, View


def load(path: PathLike) -> State | View:
    """The position at the end of a record: a View if it names a seat, and else a State."""
    lines = [line.partition("#")[0].strip() for line in read_text(path).split("\n")]
    pairs = (line.split(":", 1) for line in lines if ":" in line)
    header = {key.strip(): value.strip() for key, value in pairs}
    for key in ("version", "rules", "fingerprint"):
        header.pop(key, None)
    seat = header.pop("seat", None)
    start = game(header.pop("game"), int(header.pop("players", 2)), **header).new_state()
    position = start if seat is None else start.view(int(seat))
    for number, line in enumerate(lines, 1):
        if line and ":" not in line:
            try:
                position.play(line)
            except ValueError as error:
                raise ValueError(f"{printable(path)}:{number}: {error}") from None
    return position
