"""Which jobs are timed beside which."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from nomads import _core
from nomads._apps.bench import jobs, peers
from nomads._apps.bench.jobs import STAGES, position
from nomads._apps.bench.report import AGENTS_DIVISOR, BenchReport, Row
from nomads._formats.shipped import weights_named, why_none_serve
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

    def beside_openspiel(self, work: str, own: Job, peer: Job | None) -> Row:
        if peer is None or not peers.has_openspiel():
            return self.row(work, self.time(own)[0])
        ours, theirs = self.time(own, peer)
        return self.row(work, ours, ("OpenSpiel", theirs))

    def searching(self, **settings: Any) -> Job:
        return partial(jobs.simulations, self.state, self.size, **settings)

    def share(self, divisor: int) -> int:
        return max(1, self.size // divisor)


def _agents(case: _Case) -> Iterator[Row]:
    size = case.share(AGENTS_DIVISOR)
    for agent in ("mcts",) if why_none_serve(case.state.game) else ("net", "mcts"):
        job = partial(jobs.simulations, case.state, size, agent=agent)
        yield case.beside_openspiel(f"{agent} simulations", job, partial(peers.mcts, size))


def _search(case: _Case) -> Iterator[Row]:
    stats = jobs.searched(case.state, case.size, 1).stats
    row = case.beside_openspiel("simulations", case.searching(), partial(peers.mcts, case.size))
    yield replace(row, nodes=stats.nodes, bytes_per_node=stats.bytes / stats.nodes)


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
    if not why_none_serve(case.state.game):
        net = partial(jobs.simulations, case.state, case.share(2), agent="net")
        one, tree = case.time(net, partial(net, threads=threads, parallel="tree"))
        yield case.row("net, shared tree", tree, ("one thread", one), threads=threads)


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
    shared = game.name == peers.shared_game()
    size = case.share(10 if shared else 200)
    for work, copying in {"games from Python": False, "games from Python, copying": True}.items():
        own = partial(jobs.stepped_games, game, size, copying=copying)
        peer = partial(peers.stepped_games, size, copying=copying)
        yield case.beside_openspiel(work, own, peer if shared else None)


def _network(case: _Case) -> Iterator[Row]:
    if why_none_serve(case.state.game):
        return
    network = weights_named(None, case.state.game).network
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
    work, rounds = "environment steps", case.share(1000)
    own = partial(jobs.environment_steps, case.state.game, rounds)
    peer = partial(peers.environment_steps, case.share(5))
    yield case.beside_openspiel(work, own, peer)
    yield case.beside_openspiel(f"{work}, packed and sparse", partial(own, lean=True), peer)
    if case.state.game.name == peers.shared_game() and peers.has_envpool():
        ours, envpool = case.time(own, partial(peers.envpool_steps, case.share(5000)))
        yield case.row(f"{work}, beside EnvPool", ours, ("EnvPool", envpool))
    if case.threads > 1:
        one, several = case.time(own, partial(own, threads=case.threads))
        yield case.row(work, several, ("one thread", one), threads=case.threads)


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
    "agents": (_agents, True),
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
    searches = [
        ("MCTS", peers.shared_game(), 2, peers.mcts, size),
        ("ISMCTS", "hearts", 4, peers.ismcts, max(size // 50, 20)),
    ]
    for work, game, players, job, count in searches:
        rate = statistics.median(job(count, seed) for seed in range(1, runs + 1))
        yield Row("OpenSpiel", f"{work} simulations", game, players, rate)


def signature() -> int:
    states = [position(about["name"], about["min_players"]) for about in _core.games()]
    searches = [(s, 5000, f"mcts:playouts={kind}") for s in states for kind in ("random", "guided")]
    searches += [(s, 1000, "net") for s in states if not why_none_serve(s.game)]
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
    if "search" in suites and peers.has_openspiel():
        on_case("OpenSpiel")
        report.rows += _peer_rows(size, runs)
    return report
