"""Plays random games of every game and player count, with the invariants checked at every step.

It also compares about as many fast playouts with play by the plain rules.
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor

import nomads
from nomads import _core

GAMES_PER_TASK = 1000
PLAYOUTS_PER_CONFORMANCE_GAME = 3000  # see core/conformance.h


def play(game, games, seed):
    def task(start):
        count = min(GAMES_PER_TASK, games - start)
        game._native.check_invariants(count, _core.mix(seed, start))
        return count

    with ThreadPoolExecutor(_core.available_threads()) as pool:
        # One task, since a small bias shows only when all the playouts are judged together.
        size = max(1, games // PLAYOUTS_PER_CONFORMANCE_GAME)
        conformance = pool.submit(game._native.check_conformance, size, seed)
        played = sum(pool.map(task, range(0, games, GAMES_PER_TASK)))
        conformance.result()
        return played


if __name__ == "__main__":
    abouts = {about["name"]: about for about in _core.games()}
    parser = argparse.ArgumentParser("scripts/stress", description=__doc__)
    parser.add_argument("--games", type=int, default=1_000_000, help="for each player count")
    parser.add_argument("--game", choices=abouts, help="only this one")
    parser.add_argument("--players", type=int, help="only this many")
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    setups = [
        (name, players)
        for name, about in abouts.items()
        for players in range(about["min_players"], about["max_players"] + 1)
        if asked.game in (None, name) and asked.players in (None, players)
    ]
    if not setups or asked.games < 1 or not 0 <= asked.seed < 2**64:
        parser.error("give a player count that the game has, some games, and a 64-bit seed")
    for name, players in setups:
        started = time.monotonic()
        played = play(nomads.game(name, players), asked.games, asked.seed)
        seconds = time.monotonic() - started
        print(f"{name}, {players} players: {played:,} sound games in {seconds:.1f} s", flush=True)
