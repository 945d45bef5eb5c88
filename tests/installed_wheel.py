"""Checks an installation that has no optional package. Run it away from the checkout."""

import json
import subprocess
import sys
from pathlib import Path

import nomads

PACKAGE = Path(nomads.__file__).parent


def command(*arguments):
    program = Path(sys.executable).with_name("nomads")
    return subprocess.check_output([program, *arguments], text=True)


assert PACKAGE.is_relative_to(sys.prefix), PACKAGE
assert (PACKAGE / "py.typed").exists()
assert (PACKAGE / "_core.pyi").exists()
assert (PACKAGE / "_apps" / "serve" / "static" / "index.html").exists()
for name in nomads.__all__:
    getattr(nomads, name)
assert "best" in command("--help")

games = {game["name"]: game for game in json.loads(command("info", "--json"))["games"]}
for game in ("assyria", "origin"):
    assert games[game]["weights_for_players"] == [2, 3, 4]
    example = PACKAGE / "_games" / game / "examples" / f"{game}.txt"
    advice = json.loads(command("best", example, "--simulations", "200", "--json"))
    assert advice["agent"].startswith("net"), advice["agent"]
    assert advice["best"] in map(str, nomads.load(example).legal_moves())
    print(f"{game}: {advice['best']}, by the shipped weights")
