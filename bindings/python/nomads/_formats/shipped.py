"""The weights that come with nomads, and the games that they serve."""

import functools
import hashlib
from pathlib import Path

from nomads._base.files import PathLike, typed_path
from nomads._formats.weights import NETWORK, Weights, load_weights, without_policy
from nomads._games.kit import kit_of
from nomads._model.game import Game

_FOLDERS = {"shipped": "weights", "v1": "weights/v1"}


def is_edition(name: PathLike) -> bool:
    """Whether it names weights that ship. A user's own file of that name comes first."""
    return str(name) in _FOLDERS and not Path(name).is_file()


def path_of(edition: str, name: str, players: int) -> Path | None:
    return next(kit_of(name)._files(f"{_FOLDERS[edition]}/{name}-{players}.safetensors"), None)


def named_path(name: PathLike, game: Game) -> Path | None:
    """None if the name is that of a user's file."""
    if not is_edition(name):
        return None
    if path := path_of(str(name), game.name, game.players):
        return path
    raise ValueError(_none_ship(game))


def _none_ship(game: Game) -> str:
    return f"no weights ship for {game.name} with {game.players} players"


def why_none_serve(game: Game) -> str | None:
    """None if `net` plays this game without being told which weights to use."""
    if path_of("shipped", game.name, game.players) is None:
        return _none_ship(game)
    if "components" in game.options:
        return "the shipped weights are for other components (weights=shipped takes them anyway)"
    if game._changed_options() and not kit_of(game.name)._weights_serve(game):
        return "the shipped weights are for other options (weights=shipped takes them anyway)"
    return None


def weights_named(name: PathLike | None, game: Game, stored_digest: object = None) -> Weights:
    """A user's file, an edition for any options and components, or by default those that serve.

    Stored games go on with the edition that was the default when they were begun.
    """
    if name is not None:
        path = named_path(name, game)
        return _load_shipped(path, game) if path else load_weights(typed_path(name), game)
    path, why_none = path_of("shipped", game.name, game.players), why_none_serve(game)
    if path is None or why_none:
        raise ValueError(f"{why_none}: train some and give weights=FILE, or use mcts")
    stored = _edition_with(stored_digest, game) if stored_digest else None
    return stored or _load_shipped(path, game)


def _edition_with(digest: object, game: Game) -> Weights | None:
    paths = (path_of(edition, game.name, game.players) for edition in _FOLDERS)
    editions = (_load_shipped(path, game) for path in paths if path)
    return next((weights for weights in editions if weights.digest == digest), None)


@functools.lru_cache(maxsize=16)
def _load_shipped(path: Path, game: Game) -> Weights:
    with NETWORK.read(path) as (tensors, header, data):
        game._check_stamp(
            {key: header.get(key) for key in ("game", "players", "rules", "features")}
        )
        if len(tensors.get("policy.factors", ())) != game._facts.factors:  # as on another map
            tensors = without_policy(tensors)
        return Weights(tensors, game, hashlib.sha256(data).hexdigest())


def default_agent(game: Game) -> tuple[str, str | None]:
    """The strongest agent that needs no file, and a note if it was not made for this game."""
    if why_none := why_none_serve(game):
        return "mcts", f"using mcts, since {why_none}"
    return "net", options_note(game)


def options_note(game: Game) -> str | None:
    """What to tell a user of plain `net`, if its weights were made for other options."""
    changed = " and ".join(game._changed_options())
    if not changed or why_none_serve(game):
        return None
    return f"the shipped weights were trained with the default {changed}"
