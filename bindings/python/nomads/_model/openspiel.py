"""OpenSpiel's games, as one more set of rules in Python."""

import functools
import math
import random
import re
import statistics
from collections.abc import Callable, Iterator, Mapping
from operator import methodcaller
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nomads._base.checks import hint, optional_import, printable, quoted
from nomads._model.rules import MAX_FEATURES, MAX_IDS, MAX_SEATS, MAX_STEPS, Rules

PREFIX = "openspiel:"

# OpenSpiel has no key for a position, and many a game's text leaves something out, such as which
# piece must jump on. These have it all, so their orders of moves may share a node.
_TEXT_IS_WHOLE = {
    *("breakthrough", "clobber", "connect_four", "dots_and_boxes", "gomoku", "havannah", "hex"),
    *("mancala", "mnk", "nim", "othello", "pentago", "tic_tac_toe", "y", "python_tic_tac_toe"),
}

_PLAYERS = {-1: "chance", -4: None}
_TRIAL_GAMES, _TRIAL_STEPS, _POSITIONS_A_GAME = 100, 3000, 40
_LEVELS = 8  # the most bits for an entry of a tensor
_REDEALS = 100
_EMPTY_BOARD = r"(\w*(?:board_size|rows|columns|cols|width|height))=(?:-|\+?0+(?!\d))"


def names_openspiel(name: str) -> bool:
    return name.strip().lower().startswith(PREFIX)


def openspiel_rules(
    name: str, players: int | None, options: Mapping[str, Any]
) -> tuple[Rules, str]:
    """Also the module that defines the game. Options are more of its parameters."""
    pyspiel = optional_import("pyspiel", "openspiel")
    text = name.strip()[len(PREFIX) :].strip()
    try:
        try:
            return _rules(str(_load(pyspiel, text, players, options)))
        except (RuntimeError, IndexError, TypeError) as error:  # as pybind11 passes them on
            raise ValueError(" ".join(str(error).split())[:300]) from None
    except ValueError as error:
        reason = re.sub(rf"^{PREFIX}\S+: ", "", str(error))
        raise ValueError(printable(f"{PREFIX}{text[:200]}: {reason}")) from None


def _load(pyspiel: Any, text: str, players: int | None, options: Mapping[str, Any]) -> Any:
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if (name := text.partition("(")[0].strip().lower()) not in kinds:
        advice = ". Its games in Python need: import open_spiel.python.games"
        near = advice if name.startswith("python_") else hint(name, kinds)
        raise ValueError(f"OpenSpiel has no game {quoted(name)}{near}")
    if not (parts := re.fullmatch(r"[^(]*(?:\((.*)\))?", text)) or text.count("(") > 16:
        raise ValueError("write a game like hex(board_size=5)")
    listed = [parts[1] or "", *(f"{key}={value}" for key, value in options.items())]
    written = re.sub(r"\s*([=,])\s*", r"\1", ",".join(filter(None, listed)).strip())
    if re.search(r"(file|path)\w*=[^,)]", written):  # a record could name any
        raise ValueError("a parameter that names a file is not read")
    if empty := re.search(_EMPTY_BOARD, written):  # OpenSpiel would crash on some
        raise ValueError(f"{empty[1]} must be at least 1")
    game = pyspiel.load_game(f"{name}({written})")
    # Only a number of seats that is not the usual one goes into the name.
    for key in {"players", "numPlayers"} & kinds[name].parameter_specification.keys():
        if players not in (None, game.num_players()) and f"{key}=" not in written:
            game = pyspiel.load_game(f"{name}({key}={players}{',' * bool(written)}{written})")
    if players not in (None, game.num_players()):
        raise ValueError(f"it is for {game.num_players()} players, not {players}")
    return game


@functools.lru_cache(maxsize=64)
def _rules(text: str) -> tuple[Rules, str]:
    game = optional_import("pyspiel", "openspiel").load_game(text)
    kind, players = game.get_type(), game.num_players()
    if kind.dynamics.name != "SEQUENTIAL":
        advice = "its players do not take turns" if kind.dynamics.name == "SIMULTANEOUS" else ""
        raise ValueError(advice or "it is a mean-field game")
    if not 2 <= players <= MAX_SEATS:
        raise ValueError(f"nomads plays games for 2 to {MAX_SEATS} players, and it has {players}")
    if kind.chance_mode.name == "SAMPLED_STOCHASTIC":
        raise ValueError("it draws by itself, and does not list the outcomes of chance")
    if game.num_distinct_actions() + game.max_chance_outcomes() > MAX_IDS:
        raise ValueError(f"it has over {MAX_IDS:,} moves and chance outcomes")
    if re.search(r"\bbridge\((?![^)]*use_double_dummy_result=False)", text):
        raise ValueError(
            "it solves every deal, which is far too slow for playouts. "
            "Write bridge(use_double_dummy_result=False)"
        )
    about = {
        "name": PREFIX + text.removesuffix("()"),
        "credit": f"{kind.long_name}, from OpenSpiel",
        "min_players": players,
        "max_players": players,
        "rules_version": 1,
        "features_version": 1,
    }
    rules = _Open(game) if kind.information.name == "PERFECT_INFORMATION" else _Hidden(game)
    return Rules(rules, about, players, {}), type(game).__module__


class _Open:
    """What OpenSpiel does not declare is learned from a few random games, always the same."""

    copy = methodcaller("clone")
    legal_moves: Callable[[Any], list[int]] = methodcaller("legal_actions")
    scores = methodcaller("returns")
    text = str

    def __init__(self, game: Any) -> None:
        kind = game.get_type()
        self._game, self.start = game, game.new_initial_state
        self.moves = range(game.num_distinct_actions())
        self.max_steps = min(10_000 + 4 * game.max_game_length(), MAX_STEPS)
        self.max_lead = min(max(math.ceil(game.max_utility() - game.min_utility()), 1), 10**9)
        # Chess960 draws its start, and calls itself deterministic.
        if kind.chance_mode.name != "DETERMINISTIC" or self.start().is_chance_node():
            self.outcomes = range(game.max_chance_outcomes())
            self.chances = methodcaller("chance_outcomes")
        if hasattr(self.start(), "_legal_actions"):  # in Python, so C++ would only pass the call on
            self.legal_moves = lambda state: state._legal_actions(state.current_player())
        if kind.short_name in _TEXT_IS_WHOLE:
            self.key = str
        self._positions: list[Any] = []
        leads = [lead for end in self._trial_games() if (lead := _lead(end.returns()))] or [1]
        # Beyond the usual lead, so that points count evenly, and one random playout for little.
        self.lead_scale = 3 * statistics.fmean(leads)
        if tensor := self._tensor():
            self._fit_features(tensor)

    @staticmethod
    def player(state: Any) -> int | str | None:
        seat: int = state.current_player()
        return seat if seat >= 0 else _PLAYERS.get(seat, seat)

    @staticmethod
    def play(state: Any, action: int) -> None:
        state.apply_action(action)

    def _trial_games(self) -> Iterator[Any]:
        """Yields their ends, and keeps some of their decisions."""
        rng, steps = random.Random(0), 0
        for _ in range(_TRIAL_GAMES):
            state, choices = self.start(), 0
            kept: dict[int, Any] = {}
            while not state.is_terminal() and state.move_number() < self.max_steps:
                if state.is_chance_node():
                    state.apply_action(_draw(state.chance_outcomes(), rng))
                    continue
                choices += 1
                place = choices - 1 if choices <= _POSITIONS_A_GAME else int(rng.random() * choices)
                if place < _POSITIONS_A_GAME:
                    kept[place] = state.clone()
                actions = state.legal_actions()
                state.apply_action(actions[int(rng.random() * len(actions))])
            self._positions += kept.values()
            yield state
            if (steps := steps + state.move_number()) > _TRIAL_STEPS:
                return

    def _tensor(self) -> str | None:
        return "observation_tensor" if self._game.get_type().provides_observation_tensor else None

    def _fit_features(self, tensor: str) -> None:
        """An entry that is no bit becomes a few, one for each level that it may exceed."""
        players, sample = (
            self._game.num_players(),
            self._positions[:: 1 + len(self._positions) // 200],
        )
        read: Callable[[Any, int], Any] = lambda state, seat: getattr(state, tensor)(seat)  # noqa: E731
        if not sample or not 0 < (size := len(read(sample[0], 0))) <= MAX_FEATURES - 2 * players:
            return
        seen = np.array([read(state, seat) for state in sample for seat in range(players)])
        most = min(_LEVELS, (MAX_FEATURES - 2 * players) // size)
        are_bits = np.asarray(np.isin(seen, (0, 1)).all(axis=0))
        levels = [
            [0.5] if bits else _levels(values, most)
            for bits, values in zip(are_bits, seen.T, strict=True)
        ]
        entries = np.repeat(np.arange(size), list(map(len, levels)))
        thresholds, seats = np.concatenate(levels), np.arange(players)

        def features(state: Any, seat: int) -> NDArray[np.bool_]:
            # Most tensors do not say whose they are, nor whose turn it is.
            mover = state.current_player()
            turn = seats == ((mover - seat) % players if mover >= 0 else -1)
            bits = np.array(read(state, seat))[entries] > thresholds
            return np.concatenate([bits, seats == seat, turn])

        self.features, self.num_features = features, len(entries) + 2 * players


class _Hidden(_Open):
    def __init__(self, game: Any) -> None:
        kind = game.get_type()
        self._recalls = kind.provides_information_state_string
        super().__init__(game)
        rng = random.Random(0)
        try:
            for state in self._positions[:: 1 + len(self._positions) // 50]:
                self.resample(state, state.current_player(), rng)
        except RuntimeError:
            raise ValueError(
                "it hides something, and cannot resample an information state"
            ) from None

    def information(self, state: Any, seat: int) -> str:
        read = state.information_state_string if self._recalls else state.observation_string
        return str(read(seat))

    def resample(self, state: Any, seat: int, rng: random.Random) -> list[int]:
        # OpenSpiel's own way takes it that the deal is complete.
        draw = self._dealt_again if state.is_chance_node() else self._resampled
        for _ in range(_REDEALS):
            if (steps := draw(state, seat, rng)) is not None:
                return steps
        raise ValueError(f"none of {_REDEALS} resampled deals is legal and agrees with seat {seat}")

    def _resampled(self, state: Any, seat: int, rng: random.Random) -> list[int] | None:
        """Some games resample deals in which a move that was made is not legal."""
        steps: list[int] = state.resample_from_infostate(seat, rng.random).history()
        world = self.start()
        for step in steps:
            if step not in world.legal_actions():
                return None
            world.apply_action(step)
        is_whole = len(steps) == len(state.history())
        agrees = is_whole and self.information(world, seat) == self.information(state, seat)
        return steps if agrees else None

    def _dealt_again(self, state: Any, seat: int, rng: random.Random) -> list[int] | None:
        true, world = self.start(), self.start()
        for action in state.history():
            true.apply_action(action)
            known = self.information(true, seat)
            ways = world.chance_outcomes() if world.is_chance_node() else []
            ways = ways or [(action, 1)] * (action in world.legal_actions())
            ways = [way for way in ways if self.information(world.child(way[0]), seat) == known]
            if not ways:
                return None
            world.apply_action(_draw(ways, rng))
        return list(world.history())

    def _tensor(self) -> str | None:
        recalls = self._game.get_type().provides_information_state_tensor
        return "information_state_tensor" if recalls else super()._tensor()


def _lead(returns: list[float]) -> float:
    *_, second, best = sorted(returns)
    return best - second


def _draw(ways: list[tuple[int, float]], rng: random.Random) -> int:
    actions, odds = zip(*ways, strict=True)
    return int(rng.choices(actions, odds)[0])


def _levels(values: NDArray[Any], most: int) -> list[float]:
    """Between the values that were seen, evenly by rank."""
    distinct = np.unique(values)
    middles = (distinct[1:] + distinct[:-1]) / 2 if len(distinct) > 1 else distinct
    chosen = np.linspace(0, len(middles) - 1, min(most, len(middles))).round().astype(int)
    return list(middles[chosen])
