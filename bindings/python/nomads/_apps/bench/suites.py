"""Which jobs are timed beside which."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from nomads import _core
from nomads._apps.bench import jobs
from nomads._apps.bench.jobs import STAGES, position
from nomads._apps.bench.report import BenchReport, Row
from nomads._formats.weights import shipped_weights, why_none_ship
from nomads._model.state import State

Job = Callable[[int], float]  # from a seed to a rate


@dataclass(frozen=True)
class _Case:
    suite: str
    state: State
    size: int
    runs: int
    threads: int

    def time(self, *timed: Job) -> list[float]:
        rounds = [[job(seed) for job in timed] for seed in range(1, self.runs + 1)]
        return [statistics.median(rates) for rates in zip(*rounds, strict=True)]

    def row(
        self, work: str, rate: float, against: tuple[str, float] | None = None, **more: Any
    ) -> Row:
        if against:
            more |= {"ratio_to": against[0], "ratio": rate / against[1]}
        return Row(self.suite, work, self.state.game.name, self.state.game.players, rate, **more)

    def searching(self, **settings: Any) -> Job:
        return partial(jobs.simulations, self.state, self.size, **settings)

    def share(self, divisor: int) -> int:
        return max(1, self.size // divisor)


def _search(case: _Case) -> Iterator[Row]:
    stats = jobs.searched(case.state, case.size, 1).stats
    memory: dict[str, Any] = {"nodes": stats.nodes, "bytes_per_node": stats.bytes / stats.nodes}
    if not jobs.peer_game():
        yield case.row("simulations", case.time(case.searching())[0], **memory)
        return
    ours, peer = case.time(case.searching(), partial(jobs.peer_mcts, case.size))
    yield case.row("simulations", ours, ("OpenSpiel", peer), **memory)


def _threads(case: _Case) -> Iterator[Row]:
    threads = case.threads
    one, root, tree, apart = case.time(
        case.searching(),
        case.searching(threads=threads, parallel="root"),
        case.searching(threads=threads, parallel="tree"),
        lambda seed: jobs.in_processes(case.state, max(1, case.size // threads), seed, threads)[0],
    )
    for work, rate in {"a tree each": root, "shared tree": tree, "processes": apart}.items():
        yield case.row(work, rate, ("one thread", one), threads=threads)


def _positions(case: _Case) -> Iterator[Row]:
    for stage in STAGES:
        state = position(case.state.game.name, case.state.game.players, stage)
        yield case.row(
            "simulations", case.time(partial(jobs.simulations, state, case.size))[0], position=stage
        )


def _rules(case: _Case) -> Iterator[Row]:
    playouts, steps = case.time(
        partial(jobs.playouts, case.state, case.share(2)),
        partial(jobs.steps, case.state, case.share(5)),
    )
    yield case.row("playouts", playouts)
    yield case.row("steps", steps)


def _stepping(case: _Case) -> Iterator[Row]:
    game = case.state.game
    has_peer = game.name == jobs.peer_game()
    size = case.share(10 if has_peer else 200)
    for work, copying in {"games from Python": False, "games from Python, copying": True}.items():
        own = partial(jobs.stepped_games, game, size, copying=copying)
        if has_peer:
            ours, peer = case.time(own, partial(jobs.peer_stepped_games, size, copying=copying))
            yield case.row(work, ours, ("OpenSpiel", peer))
        else:
            yield case.row(work, case.time(own)[0])


def _network(case: _Case) -> Iterator[Row]:
    if why_none_ship(case.state.game):
        return
    network = shipped_weights(case.state.game).network
    playouts, evaluations, simulations, games = case.time(
        partial(jobs.playouts, case.state, case.share(5)),
        partial(jobs.evaluations, case.state, network, case.share(1000)),
        partial(jobs.simulations, case.state, case.share(20), agent="net"),
        partial(jobs.selfplay_games, case.state, network, case.threads, case.share(25_000)),
    )
    yield case.row("evaluations", evaluations, ("playouts", playouts))
    yield case.row("net simulations", simulations)
    yield case.row("training games", games, threads=case.threads)


def _environment(case: _Case) -> Iterator[Row]:
    for threads in sorted({1, case.threads}):
        job = partial(jobs.environment_steps, case.state, threads, case.share(1000))
        yield case.row("environment steps", case.time(job)[0], threads=threads)


def _builds(case: _Case) -> Iterator[Row]:
    loaded = set()

    def plain(seed: int) -> float:
        rate, build = jobs.in_processes(case.state, case.size, seed, 1, jobs.PLAIN_BUILD)
        loaded.add(build)
        return rate

    own, other = case.time(case.searching(), plain)
    yield case.row(f"simulations, {loaded.pop()}", other, (_core.instruction_set(), own))


def _scale(case: _Case) -> Iterator[Row]:
    usual, size = case.time(case.searching())[0], 100 * case.size
    result = jobs.searched(case.state, size, 1, memory=4096)
    stats, against = result.stats, (f"{case.size:,}", usual)
    memory: dict[str, Any] = {"nodes": stats.nodes, "bytes_per_node": stats.bytes / stats.nodes}
    yield case.row(f"{size:,} simulations", size / stats.seconds, against, **memory)


# Each suite, and whether it is run for every player count or only the smallest.
SUITES: dict[str, tuple[Callable[[_Case], Iterator[Row]], bool]] = {
    "search": (_search, True),
    "threads": (_threads, False),
    "positions": (_positions, False),
    "rules": (_rules, True),
    "stepping": (_stepping, False),
    "network": (_network, True),
    "environment": (_environment, False),
    "builds": (_builds, False),
    "scale": (_scale, False),
}


def _peer_rows(size: int, runs: int) -> Iterator[Row]:
    peers = [
        ("MCTS", str(jobs.peer_game()), 2, jobs.peer_mcts, size),
        ("ISMCTS", "hearts", 4, jobs.peer_ismcts, max(size // 50, 20)),
    ]
    for work, game, players, job, count in peers:
        rate = statistics.median(job(count, seed) for seed in range(1, runs + 1))
        yield Row("OpenSpiel", f"{work} simulations", game, players, rate)


def signature() -> int:
    states = [position(about["name"], about["min_players"]) for about in _core.games()]
    searches = [(s, 5000, f"mcts:playouts={kind}") for s in states for kind in ("random", "guided")]
    searches += [(s, 1000, "net") for s in states if not why_none_ship(s.game)]
    return sum(jobs.searched(s, size, 1, agent=agent).stats.nodes for s, size, agent in searches)


def run_suites(
    suites: Sequence[str],
    games: Sequence[tuple[str, int]],
    *,
    size: int,
    runs: int,
    threads: int,
    on_case: Callable[[str], object] = lambda _: None,
) -> BenchReport:
    report = BenchReport(size, runs, signature())
    for suite in suites:
        rows_of, every_count = SUITES[suite]
        for name, players in games:
            if every_count or players == min(count for other, count in games if other == name):
                on_case(f"{suite}: {name}, {players} players")
                report.rows += rows_of(_Case(suite, position(name, players), size, runs, threads))
    if "search" in suites and jobs.peer_game():
        on_case("OpenSpiel")
        report.rows += _peer_rows(size, runs)
    return report
