import contextlib
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from nomads._apps.cli import common
from nomads._base.checks import printable
from nomads._learn.selfplay.run import SAMPLED, TABLES, play_shards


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
    as_json: common.AsJson = False,
) -> None:
    """Play a search against itself, and save positions, policies and records for training."""
    shards = play_shards(
        common.game_from(game, players, option),
        games,
        agent=agent,
        evaluator=None,
        seed=seed,
        threads=threads,
        tables=tables,
        sampled=sampled,
        out=out,
        backend=backend,
        address=address,
        settings={},
    )
    console = common.console(stderr=True)
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    files = positions = 0
    with bar, contextlib.closing(shards):
        task = bar.add_task("", total=games)
        try:
            for shard in shards:
                files, positions = files + 1, positions + len(shard.data)
                bar.advance(task, len(shard.data.scores))
        except KeyboardInterrupt:
            console.print("Stopped. The same command goes on from the last file.")
            raise
    if as_json:
        totals = {"games": games, "positions": positions, "files": files, "folder": str(out)}
        common.print_json(totals | {key: shard.settings[key] for key in ("agent", "seed")})
        return
    print(f"{games:,} games and {positions:,} positions are in {printable(out)}.")
    print(f"Read them with nomads.load_selfplay. The seed was {shard.settings['seed']}.")
