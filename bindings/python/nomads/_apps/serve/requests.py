"""What the page may ask for. No field is ever taken as a path or as an agent's spec."""

from typing import Any

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from nomads._base.checks import printable, quoted
from nomads._base.document import json_file
from nomads._base.files import MAX_TEXT_BYTES, check_size, decode
from nomads._formats.load import parse
from nomads._formats.session import Session
from nomads._model.game import game

MAX_LINE = 1000


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Upload(_Request):
    name: str = Field(max_length=255)
    data: Base64Bytes

    def text(self) -> str:
        check_size(len(self.data), MAX_TEXT_BYTES, printable(self.name))
        return decode(self.data, printable(self.name))

    def session(self) -> Session:
        return parse(self.text(), self.name, folder=None)


class NewGame(_Request):
    name: str
    players: int
    options: dict[str, bool | int | str] = {}
    components: Upload | None = None

    def session(self) -> Session:
        options: dict[str, Any] = dict(self.options)
        if unknown := sorted(options.keys() - game(self.name).options.keys()):
            raise ValueError(f"options: {quoted(unknown[0])} cannot be set from the page")
        if self.components is not None:
            name = printable(self.components.name)
            options["components"] = json_file(self.components.text(), name).entries
        return Session(game(self.name, self.players, **options).new_state())


class Start(_Request):
    game: NewGame | None = None
    file: Upload | None = None
    seats: list[str | None] | None = None
    """The name of an offered agent for each seat, or null for a person. Absent to follow."""
    seat: int | None = None
    """Whose view to follow from."""
    names: list[str] | None = None
    colours: list[str] | None = None
    edit: bool = False
    """Whether to begin in the editor, at an empty table."""

    def session(self) -> Session:
        source = self.game or self.file
        if source is None or (self.game and self.file):
            raise ValueError("give either a game or a file")
        session = source.session()
        session.rename(self.names, self.colours)
        return session if self.seat is None else session.seen_by(self.seat)


class AtRevision(_Request):
    revision: int
    """The count of changes that the page has seen, so that a stale click changes nothing."""


class Entry(AtRevision):
    move: str = Field(max_length=MAX_LINE)


class Question(AtRevision):
    move: str | None = Field(None, max_length=MAX_LINE)
    """The person's own idea, to weigh against the best turn."""


class Destination(AtRevision):
    step: int = Field(ge=0)
    line: int | None = None


class Reviewed(AtRevision):
    seat: int


class Edit(AtRevision):
    """With nothing but a row, it opens or shuts that."""

    row: str | None = Field(None, max_length=MAX_LINE)
    button: str | None = Field(None, max_length=MAX_LINE)
    spot: str | None = Field(None, max_length=MAX_LINE)
    number: str | None = Field(None, max_length=MAX_LINE)


class Leave(AtRevision):
    keep: bool
