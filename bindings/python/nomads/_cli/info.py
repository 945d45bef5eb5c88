from pathlib import Path
from typing import Any

import nomads
from nomads import _core
from nomads._cli.common import AsJson, print_json
from nomads._weights import SHIPPED

CMAKE_DIR = Path(_core.__file__).parent / "lib" / "cmake" / "nomads"


def _facts_of(about: dict[str, Any]) -> dict[str, Any]:
    game = nomads.game(about["name"])
    weights = sorted(path.stem for path in SHIPPED.glob(f"{game.name}-*.safetensors"))
    return about | {
        "options": game.options,
        "fingerprint": game._stamp()["fingerprint"],
        "weights_for_players": [int(name.rpartition("-")[2]) for name in weights],
    }


def info(as_json: AsJson = False) -> None:
    """Show the version, the build that was loaded, and the games."""
    games = [_facts_of(about) for about in _core.games()]
    build, threads = _core.instruction_set(), _core.available_threads()
    if as_json:
        print_json(
            {
                "version": nomads.__version__,
                "instruction_set": build,
                "threads": threads,
                "cmake_dir": str(CMAKE_DIR),
                "games": games,
            }
        )
        return
    print(f"nomads {nomads.__version__}\ninstruction set: {build}\nthreads: {threads}")
    print(f"CMake package: {CMAKE_DIR}")
    for game in games:
        players = " to ".join(map(str, sorted({game["min_players"], game["max_players"]})))
        options = ", ".join(f"{key}={str(value).lower()}" for key, value in game["options"].items())
        weights = ", ".join(map(str, game["weights_for_players"]))
        print(f"\n{game['name']}, for {players} players\n  {game['credit']}")
        print(f"  rules version {game['rules_version']}, feature layout {game['features_version']}")
        print(f"  options: {options or 'none'}")
        print(f"  weights: {f'for {weights} players' if weights else 'none'}")
