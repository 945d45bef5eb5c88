"""The matches behind the strength figures and the choice of defaults."""

import argparse
from dataclasses import dataclass, field
from typing import Any

import nomads

TIMED = "seconds=0.005"
BRIEF = "seconds=0.002"
PLAIN = "mcts:playouts=random"
CHANGES = [
    "playouts=random",
    "c=0.12",
    "c=0.5",
    "reward=win",
    "reward=lead",
    "selection=puct",
    "merge=false",
    "reuse=false",
]
OPTIONS: list[tuple[str, dict[str, Any]]] = [
    ("assyria", {"influence": "simple"}),
    ("assyria", {"influence": "simple", "final_bonus": "ziggurats"}),
    ("origin", {"evolve_from": "own"}),
    ("origin", {"recolour": False, "starting_objective": False}),
    ("origin", {"max_turns": 10}),
    ("origin", {"max_turns": 5}),
    ("origin", {"max_turns": 2}),
]


@dataclass(frozen=True)
class Pairing:
    game: str
    players: int
    first: str
    others: str
    games: int
    options: dict[str, Any] = field(default_factory=dict)


def in_both_games(first: str, others: str, games: int) -> list[Pairing]:
    return [Pairing(game, 2, first, others, games) for game in ("assyria", "origin")]


SUITES = {
    "budget": [
        Pairing("assyria", 2, f"{PLAIN},simulations=1000", f"{PLAIN},simulations=100", 200),
        Pairing("origin", 2, f"{PLAIN},simulations=1000", "greedy", 200),
    ],
    "search": [
        Pairing("assyria", 2, "net:simulations=1000", "net:simulations=0", 100),
        Pairing("origin", 2, "net:simulations=1000", "net:simulations=0", 200),
    ],
    "net": [
        *in_both_games(f"net:{TIMED}", f"mcts:{TIMED}", 200),
        Pairing("assyria", 4, f"net:{TIMED}", f"mcts:{TIMED}", 200),
    ],
    "v1": [
        Pairing(game, players, "net:simulations=0", "net:simulations=0,weights=v1", 6000)
        for game in ("assyria", "origin")
        for players in (2, 3, 4)
    ],
    "seats": [
        Pairing(game, players, "net:simulations=0", f"{PLAIN},simulations=1000", 48)
        for game in ("assyria", "origin")
        for players in (3, 4)
    ],
    "options": [
        Pairing(
            game,
            players,
            "net:simulations=100,weights=shipped",
            "mcts:simulations=200",
            48,
            options,
        )
        for game, options in OPTIONS
        for players in (2, 3, 4)
    ],
    "mcts": in_both_games(f"mcts:{TIMED}", f"uct:{TIMED}", 200),
    "hidden": [
        Pairing("origin", 2, f"{PLAIN},{TIMED},hidden={hidden}", f"{PLAIN},{TIMED}", 200)
        for hidden in ("mo", "pimc")
    ],
    "defaults": [
        pairing
        for change in CHANGES
        for pairing in in_both_games(f"mcts:{BRIEF},{change}", f"mcts:{BRIEF}", 100)
    ],
    "threads": [Pairing("assyria", 2, f"mcts:{BRIEF},threads=2", f"mcts:{BRIEF}", 200)],
}


def play(pairing: Pairing, games: int, workers: int | None) -> str:
    game = nomads.game(pairing.game, pairing.players, **pairing.options)
    report = nomads.match(game, [pairing.first, pairing.others], games, seed=1, threads=workers)
    low, high = report.interval
    options = "".join(f", {name}={value}" for name, value in pairing.options.items())
    return (
        f"{game.name}, {game.players}{options} | {pairing.first} | {pairing.others} | "
        f"{report.win_share:.1%} of {games} ({low:.1%} to {high:.1%}), lead {report.lead:+.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; all by default")
    parser.add_argument("--times", type=int, default=1, help="multiplies the games")
    parser.add_argument("--workers", type=int, help="games at once; by default, all that fit")
    parser.add_argument("--quick", action="store_true", help="one game of each suite")
    asked = parser.parse_args()
    if unknown := set(asked.suites) - set(SUITES):
        parser.error(f"there is no suite {min(unknown)}")
    print("game, players | first agent | the others | its share of the win (95% interval)")
    for name in asked.suites or SUITES:
        for pairing in SUITES[name][:1] if asked.quick else SUITES[name]:
            games = 1 if asked.quick else asked.times * pairing.games
            print(play(pairing, games, asked.workers), flush=True)


if __name__ == "__main__":
    main()
