import contextlib
import sys
from pathlib import Path
from typing import Annotated

import typer

from nomads._apps.cli import common
from nomads._apps.cli.sources import game_from, starts_from
from nomads._base.checks import printable
from nomads._base.progress import progress_bar
from nomads._learn.selfplay.run import SAMPLED, TABLES, Selfplay


def selfplay(
    game: common.GameName,
    out: Annotated[Path, typer.Option(help="The data's folder. The same command goes on from it.")],
    games: Annotated[int, typer.Option(help="Games in all.")] = 100,
    agent: Annotated[str, typer.Option(help="The search that plays every seat.")] = "mcts",
    players: common.Players = None,
    seed: common.Seed = None,
    threads: common.Threads = None,
    tables: Annotated[int, typer.Option(help="Games at a time, and in each file.")] = TABLES,
    sampled: Annotated[
        int, typer.Option(help="How many first choices of a game are drawn from the policy.")
    ] = SAMPLED,
    option: common.GameOptions = None,
    backend: common.Backend = "local",
    address: common.Address = None,
    start: common.StartFiles = None,
    as_json: common.AsJson = False,
) -> None:
    """Play a search against itself, and save positions, policies and records for training."""
    rules = game_from(game, players, option)
    run = Selfplay(rules, agent, {}, None, threads, backend, address)
    shards = run.shards(games, tables, sampled, seed, out, starts_from(rules, start))
    files = played = positions = 0
    with progress_bar(games) as show, contextlib.closing(shards):
        try:
            show(0, "Playing")
            for shard in shards:
                files, positions = files + 1, positions + len(shard.data)
                played += len(shard.data.scores)
                show(played, f"{played:,}/{games:,} games")
        except KeyboardInterrupt:
            print("Stopped. The same command goes on from the last file.", file=sys.stderr)
            raise
    if as_json:
        totals = {"games": games, "positions": positions, "files": files, "folder": str(out)}
        common.print_json(totals | {key: shard.settings[key] for key in ("agent", "seed")})
        return
    print(f"{games:,} games and {positions:,} positions are in {printable(out)}.")
    print(f"Read them with nomads.load_selfplay. The seed was {shard.settings['seed']}.")
