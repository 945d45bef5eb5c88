"""Our search on OpenSpiel's games: strength and speed beside its bots, and exploitability."""

import argparse
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel  # type: ignore[import-not-found]
from open_spiel.python import policy  # type: ignore[import-untyped]
from open_spiel.python.algorithms import exploitability, ismcts, mcts  # type: ignore[import-untyped]
from open_spiel.python.games import tic_tac_toe  # type: ignore[import-untyped]  # noqa: F401

import nomads

OPEN = ["connect_four", "hex(board_size=5)", "breakthrough(rows=6,columns=6)", "pig(winscore=20)"]
OPEN += ["pig(players=3,winscore=20)", "clobber", "einstein_wurfelt_nicht"]
HIDDEN = ["leduc_poker", "kuhn_poker", "oh_hell(num_tricks_fixed=4)"]
EXPLOITED = ["so", "mo", "pimc", "so,reward=lead", "mo,reward=lead,expand=1"]
MEGABYTES = 1000


def exploration(game: Any) -> float:
    """The 2 of OpenSpiel's examples, for returns from -1 to 1, and as much for any others."""
    rng, returns = random.Random(0), []
    for _ in range(100):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
        returns += state.returns()
    return 2 * max(1.0, statistics.pstdev(returns))


def hides(game: Any) -> bool:
    return bool(game.get_type().information.name != "PERFECT_INFORMATION")


def cpp_bot(game: Any, c: float, simulations: int, seed: int) -> Any:
    playouts = pyspiel.RandomRolloutEvaluator(1, seed)
    if not hides(game):
        return pyspiel.MCTSBot(game, playouts, c, simulations, MEGABYTES, True, seed, False)
    most_visited = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    return pyspiel.ISMCTSBot(seed, playouts, c, simulations, -1, most_visited)


def python_bot(game: Any, c: float, simulations: int, seed: int) -> Any:
    rng = np.random.RandomState(seed)
    playouts = mcts.RandomRolloutEvaluator(1, rng)
    if hides(game):
        return ismcts.ISMCTSBot(game, playouts, c, simulations, random_state=rng)
    return mcts.MCTSBot(game, c, simulations, playouts, random_state=rng)


def their_state(game: Any, position: nomads.State | nomads.View) -> Any:
    """Of a view, a made-up deal that agrees with it."""
    state = game.new_initial_state()
    for step in position.table()["history"]:
        state.apply_action(int(step.removeprefix("chance ")))
    return state


class Bot:
    def __init__(self, name: str, simulations: int) -> None:
        self.game, self.simulations = pyspiel.load_game(name), simulations
        self.c = exploration(self.game)

    def reset(self, seed: int) -> None:
        self.seed = seed % 2**30

    def choose(self, view: nomads.View) -> int:
        self.seed += 1
        bot = cpp_bot(self.game, self.c, self.simulations, self.seed)
        return int(bot.step(their_state(self.game, view)))


def strength(names: list[str], reward: str, games: int, simulations: int) -> None:
    print(f"mcts against OpenSpiel's C++ bots, {simulations} simulations a move")
    for name in names:
        game = nomads.game(f"openspiel:{name}")
        count = games * (5 if "poker" in name or "pig" in name else 1)  # short, and mostly luck
        agents: list[Any] = [
            f"mcts:simulations={simulations},reward={reward}",
            Bot(name, simulations),
        ]
        report = nomads.match(game, agents, count, seed=1)
        (low, high), (least, most) = report.interval, report.agents[0].lead_interval
        print(
            f"{name:32}{count:5} games, wins {report.win_share:.1%} ({low:.1%} to {high:.1%}), "
            f"lead {report.lead:+.2f} ({least:+.2f} to {most:+.2f})",
            flush=True,
        )


def in_turns(jobs: dict[str, Callable[[int], int]], runs: int) -> str:
    """The median of each job's simulations in a second of CPU time."""
    rates: dict[str, list[float]] = {label: [] for label in jobs}
    for seed in range(runs):
        for label, job in jobs.items():
            began = time.process_time()
            rates[label].append(job(seed) / (time.process_time() - began))
    return ", ".join(f"{label} {statistics.median(each):,.0f}" for label, each in rates.items())


def our_job(name: str, simulations: int, agent: str) -> Callable[[int], int]:
    def job(seed: int) -> int:
        state = nomads.game(name).new_state()  # a new game has kept no state of the last search
        state.deal(seed=1)
        return nomads.search(state, agent=agent, simulations=simulations, seed=seed).simulations

    return job


def speed_on(name: str, simulations: int, runs: int) -> str:
    game, theirs = nomads.game(f"openspiel:{name}"), pyspiel.load_game(name)
    (start := game.new_state()).deal(seed=1)
    state = their_state(theirs, start)

    def in_python(seed: int) -> int:
        python_bot(theirs, 2, simulations, seed).step(state)
        return simulations

    def in_cpp(seed: int) -> int:
        cpp_bot(theirs, 2, simulations, seed).step(state)
        return simulations

    ours = our_job(game.name, simulations, "mcts")
    jobs = {"mcts": ours, "its Python": in_python}
    if not name.startswith("python_"):  # its C++ bot crashes on a game in Python
        jobs["its C++"] = in_cpp
    return in_turns(jobs, runs)


def speed(simulations: int, runs: int) -> None:
    print(f"Simulations a second of CPU time, with the solvers on, the median of {runs} searches")
    for name in ["python_tic_tac_toe", "connect_four", "pig(winscore=20)", "leduc_poker"]:
        print(f"{name:32}{speed_on(name, simulations, runs)}", flush=True)
    sys.path.append(str(Path(__file__).parents[1] / "examples" / "python"))
    __import__("four")
    jobs = {
        label: our_job(name, size, "mcts:playouts=random")
        for label, name, size in [
            ("in Python", "four", simulations),
            ("in C++", "connect_four", 20 * simulations),
        ]
    }
    print(f"{'our Connect Four':32}{in_turns(jobs, runs)}")


def policy_of(game: Any, choose: Callable[[Any, int], int], searches: int) -> Any:
    """How often each move is chosen in each information state."""
    table = policy.TabularPolicy(game)
    for row, state in enumerate(table.states):
        chosen = Counter(choose(state, row * searches + i) for i in range(searches))
        table.action_probability_array[row] = [
            chosen[action] / searches for action in range(game.num_distinct_actions())
        ]
    return table


def exploitability_in(name: str, simulations: int, searches: int) -> str:
    game, theirs = nomads.game(f"openspiel:{name}"), pyspiel.load_game(name)
    c = exploration(theirs)

    def ours(settings: str) -> Callable[[Any, int], int]:
        def choose(state: Any, seed: int) -> int:
            position = game.new_state()
            for step in state.full_history():
                position.play(step.action + game.num_moves * (step.player < 0))
            agent = f"mcts:simulations={simulations},hidden={settings}"
            return nomads.search(position, agent=agent, seed=seed).best.id

        return choose

    choosers = {settings: ours(settings) for settings in EXPLOITED}
    choosers["its ISMCTS"] = lambda state, seed: cpp_bot(theirs, c, simulations, seed).step(state)
    policies = {label: policy_of(theirs, choose, searches) for label, choose in choosers.items()}
    policies["random"] = policy.UniformRandomPolicy(theirs)
    return "; ".join(
        f"{label} {exploitability.exploitability(theirs, each):.3f}"
        for label, each in policies.items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a size that takes a few seconds")
    parser.add_argument("--only", choices=["strength", "speed", "exploitability"])
    parser.add_argument("--game", action="append", help="for strength, in place of the usual ones")
    parser.add_argument("--reward", default="mixed", help="of mcts, for strength")
    given = parser.parse_args()
    quick, only = given.quick, given.only
    if only in (None, "strength"):
        strength(given.game or OPEN + HIDDEN, given.reward, *((2, 5) if quick else (120, 200)))
    if only in (None, "speed"):
        speed(*((20, 1) if quick else (1000, 5)))
    if only in (None, "exploitability"):
        sizes = [("kuhn_poker", 1000, 20), ("leduc_poker", 200, 2)]
        for name, simulations, searches in [("kuhn_poker", 10, 1)] if quick else sizes:
            figures = exploitability_in(name, simulations, searches)
            print(f"Exploitability in {name}, {simulations} simulations: {figures}", flush=True)


if __name__ == "__main__":
    main()
