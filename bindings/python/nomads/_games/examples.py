"""The example files that ship in the package."""

from pathlib import Path

from nomads._base.checks import hint, native_text, quoted
from nomads._games.kit import kit_of
from nomads._model.game import game_names


def examples() -> dict[str, Path]:
    paths = (path for name in game_names() for path in kit_of(name)._files("examples/*"))
    return {path.name.removesuffix(".txt"): path for path in paths}


def example_path(name: str) -> Path:
    """A record by its game, like `assyria`, or any example by its file, like `assyria.toml`."""
    paths = examples()
    key = native_text("an example's name", name).strip().lower().removesuffix(".txt")
    if key not in paths:
        raise ValueError(f"there is no example {quoted(name)}{hint(key, paths)}")
    return paths[key]
