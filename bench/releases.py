"""Plays an agent against the same agent of another installation, which takes the other seats."""

import argparse
import contextlib
import json
import subprocess
import sys

from _common import installation

import nomads

# It uses only the public interface, so that any release can run it.
OTHER_SIDE = """
import json, sys, nomads
game, spec = nomads.game(sys.argv[1], int(sys.argv[2])), sys.argv[3]
for line in sys.stdin:
    request = json.loads(line)
    if isinstance(request, int):
        agent = nomads.agent(spec, seed=request)
    else:
        print(agent.choose(game.from_table(request)), flush=True)
"""


class OtherRelease:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self._requests, self._answers = process.stdin, process.stdout

    def reset(self, seed: int) -> None:
        print(seed, file=self._requests, flush=True)

    def choose(self, view: nomads.View) -> str:
        print(json.dumps(view.table()), file=self._requests, flush=True)
        return self._answers.readline().strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", nargs="?", default=sys.executable, help="that has the other one")
    parser.add_argument("--game", default="assyria")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--agent", default="net:seconds=0.005")
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--quick", action="store_true", help="a size that takes a few seconds")
    asked = parser.parse_args()
    if asked.quick:
        asked.agent, asked.games = "net:simulations=10", asked.players

    installation(sys.executable)
    command = [*installation(asked.python), "-c", OTHER_SIDE]
    command += [asked.game, str(asked.players), asked.agent]
    game, pipe = nomads.game(asked.game, asked.players), subprocess.PIPE
    with contextlib.ExitStack() as stack:
        agents = [asked.agent]
        for _ in range(asked.players - 1):
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
            agents.append(OtherRelease(stack.enter_context(process)))
        print(nomads.match(game, agents, asked.games, seed=asked.seed))


if __name__ == "__main__":
    main()
