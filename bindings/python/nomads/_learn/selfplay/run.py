"""A run of self-play, cut into batches that can each be played anywhere, and again."""

import contextlib
from collections.abc import Callable, Generator, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from nomads._agents.agent import Entrant
from nomads._agents.evaluator import BatchedSearch, Evaluator, name_of, require_evaluator
from nomads._agents.registry import model_of_spec, respelled
from nomads._agents.spec import Spec
from nomads._base.checks import printable, quoted, seed_of, threads_of, whole_number
from nomads._base.files import PathLike
from nomads._base.jobs import check_backend, run_jobs
from nomads._base.saving import locked_folder
from nomads._learn.selfplay.data import SelfplayData, joined
from nomads._learn.selfplay.files import Shard, read_shard, shard_paths
from nomads._learn.selfplay.tables import OngoingGame, SearchEach, play_out
from nomads._model.game import Game, game_of
from nomads._model.starts import start_for, starts_digest, starts_of
from nomads._model.state import State

MAX_GAMES = 10**9
MAX_TABLES = 4096
TABLES = 64
SAMPLED = 8


def selfplay(
    game: Game | str,
    games: int,
    *,
    players: int | None = None,
    agent: str = "mcts",
    evaluator: Evaluator | None = None,
    seed: int | None = None,
    threads: int | None = None,
    tables: int = TABLES,
    sampled: int = SAMPLED,
    out: PathLike | None = None,
    backend: str = "local",
    address: str | None = None,
    callback: Callable[[int], object] | None = None,
    starts: Iterable[State] | None = None,
    **settings: Any,
) -> SelfplayData:
    """Plays a search against itself, and keeps its policy at every real choice.

    `agent`, `evaluator` and further keywords are as in `search_many`. `tables` games are played
    side by side, and fill the evaluator's batches. The first `sampled` choices of a game are drawn
    from the policy. With `out`, each batch of games becomes a file in that folder, and the same
    call goes on from there. `callback` gets the number of games so far. Games take any `starts`
    in turn.

    `threads` is all cores by default, but 1 with a local evaluator, and for each job on Ray. With
    `backend="processes"` it is the number of processes.
    """
    run = Selfplay(game_of(game, players), agent, settings, evaluator, threads, backend, address)
    parts: dict[int, SelfplayData] = {}
    done = 0
    with contextlib.closing(run.shards(games, tables, sampled, seed, out, starts)) as shards:
        for shard in shards:
            parts[shard.first] = shard.data
            done += len(shard.data.scores)
            if callback:
                callback(done)
    return joined([parts[first] for first in sorted(parts)])


class Selfplay:
    """A search, and the place where it plays."""

    def __init__(
        self,
        game: Game,
        agent: str,
        settings: Mapping[str, Any],
        evaluator: Evaluator | None,
        threads: int | None,
        backend: str,
        address: str | None,
    ) -> None:
        check_backend(backend, address)
        # An evaluator's descents are too short to share out, and Ray runs a job on each core.
        alone = backend == "ray" or (evaluator is not None and backend == "local")
        threads = 1 if threads is None and alone else threads_of(threads)
        threads, processes = (1, threads) if backend == "processes" else (threads, 1)
        self._game, self._place = game, (backend, address, threads, processes)
        self._search_with = partial(_search_of, game, agent, evaluator, settings, threads)
        self._search, self._identity = self._search_with()

    def shards(
        self,
        games: int,
        tables: int,
        sampled: int,
        seed: int | None,
        out: PathLike | None,
        starts: Iterable[State] | None = None,
    ) -> Generator[Shard, None, None]:
        """Yields the batches that the folder has, then each new one once it is saved."""
        numbers = range(whole_number("games", games, 1, MAX_GAMES))
        tables = whole_number("tables", tables, 1, MAX_TABLES)
        sampled = whole_number("sampled", sampled, 0, 10**6)
        recipe = self._identity | {"tables": tables, "sampled": sampled, "seed": seed_of(seed)}
        if positions := starts_of(self._game, starts):
            recipe["starts"] = starts_digest(positions)
        with contextlib.nullcontext() if out is None else locked_folder(out) as folder:
            saved: set[int] = set()
            for path in shard_paths(folder) if folder else []:
                shard = read_shard(path, self._game)
                if seed is None and not saved:
                    recipe["seed"] = shard.settings["seed"]
                if not saved and shard.settings.get("weights") != recipe.get("weights"):
                    self._search, identity = self._search_with(shard.settings.get("weights"))
                    recipe |= identity
                _require_part_of_run(path, shard, recipe, len(numbers))
                # A short batch at the end of a shorter run is played again, in full.
                if len(shard.data.scores) == len(numbers[shard.first :][:tables]):
                    saved.add(shard.first)
                    yield shard
            missing = (
                numbers[first:][:tables] for first in numbers[::tables] if first not in saved
            )
            jobs = (
                partial(self._play, recipe, batch.start, [start_for(positions, n) for n in batch])
                for batch in missing
            )
            with contextlib.closing(run_jobs(jobs, *self._place)) as played:
                for shard in played:
                    if folder:
                        shard.write(folder)
                    yield shard

    def _play(self, recipe: Mapping[str, Any], first: int, starts: list[State | None]) -> Shard:
        tables = [
            OngoingGame(self._game, recipe["seed"], number, recipe["sampled"], start)
            for number, start in enumerate(starts, first)
        ]
        return Shard(first, recipe, play_out(self._game, tables, self._search))


def _search_of(
    game: Game,
    agent: str,
    evaluator: Evaluator | None,
    settings: Mapping[str, Any],
    threads: int,
    stored_digest: object = None,
) -> tuple[SearchEach, dict[str, Any]]:
    """A search that pickles, and what its games depend on. Threads do not change them."""
    if evaluator is not None:
        require_evaluator(evaluator)
        batched = BatchedSearch(agent, {**settings, "threads": threads})
        identity = {"agent": str(batched.spec.changed(threads=1)), "leaves": batched.leaves}
        return partial(batched.run, evaluator), identity | {"evaluator": name_of(evaluator)}
    spec = Spec(agent, settings)
    if spec.kind == "model":
        model = model_of_spec(spec, 0)
        return model._search_each, {"agent": model.spec, "weights": model._weights_digest}
    if not spec.searches:
        fault = "gives no policy" if spec.kind == "class" else "does not search"
        raise ValueError(f"agent {quoted(agent)} {fault}: use uct, mcts or net")
    entrant = Entrant(spec.changed(threads=threads), game, stored_digest)
    return entrant.search_each, {"agent": str(spec.changed(threads=1)), "weights": entrant.digest}


def _require_part_of_run(path: Path, shard: Shard, recipe: Mapping[str, Any], games: int) -> None:
    stored = dict(shard.settings)
    stored["agent"] = respelled(stored.get("agent"), evaluator="evaluator" in stored)
    problems = [
        f"it was made with {key}={stored.get(key)}, not {recipe.get(key)}"
        for key in {**recipe, **stored}
        if stored.get(key) != recipe.get(key)
    ]
    if shard.first + len(shard.data.scores) > games:
        problems.append(f"the folder already holds more than games={games}")
    if problems:
        advice = "Give the same settings to go on, or another folder"
        raise ValueError(printable(f"{path}: {problems[0]}. {advice}"))
    if path.name != shard.name:
        raise ValueError(f"{printable(path)}: it should be named {shard.name}, or be moved away")
