"""The example files that ship in the package."""

from pathlib import Path

from nomads._checks import hint, native_text, quoted

FOLDER = Path(__file__).with_name("examples")


def example_path(name: str) -> Path:
    """A record by its game, like `assyria`, or any example by its file, like `assyria.toml`."""
    paths = {path.name.removesuffix(".txt"): path for path in sorted(FOLDER.iterdir())}
    key = native_text("an example's name", name).strip().lower().removesuffix(".txt")
    if key not in paths:
        raise ValueError(f"there is no example {quoted(name)}{hint(key, paths)}")
    return paths[key]
