from pathlib import Path
from typing import Any

from nomads import _core
from nomads._apps.cli import common
from nomads._base.version import NOMADS_VERSION
from nomads._formats.shipped import path_of
from nomads._model.game import game_of
from nomads._model.registry import all_games

CMAKE_DIR = Path(_core.__file__).parent / "lib" / "cmake" / "nomads"


def _facts_of(about: dict[str, Any]) -> dict[str, Any]:
    game = game_of(about["name"])
    counts = range(about["min_players"], about["max_players"] + 1)
    return about | {
        "options": game.options,
        "fingerprint": game._stamp()["fingerprint"],
        "weights_for_players": [n for n in counts if path_of("shipped", game.name, n)],
    }


def info(as_json: common.AsJson = False) -> None:
    """Show the version, the build that was loaded, and the games."""
    games = [_facts_of(about) for about in all_games()]
    build, threads = _core.instruction_set(), _core.available_threads()
    if as_json:
        facts = {"version": NOMADS_VERSION, "instruction_set": build, "threads": threads}
        common.print_json(facts | {"cmake_dir": str(CMAKE_DIR), "games": games})
        return
    print(f"nomads {NOMADS_VERSION}\ninstruction set: {build}\nthreads: {threads}")
    print(f"CMake package: {CMAKE_DIR}")
    for game in games:
        players = " to ".join(map(str, sorted({game["min_players"], game["max_players"]})))
        options = ", ".join(f"{key}={str(value).lower()}" for key, value in game["options"].items())
        weights = ", ".join(map(str, game["weights_for_players"]))
        print(f"\n{game['name']}, for {players} players\n  {game['credit']}")
        print(f"  rules version {game['rules_version']}, feature layout {game['features_version']}")
        print(f"  options: {options or 'none'}")
        print(f"  weights: {f'for {weights} players' if weights else 'none'}")
