"""Games whose rules are written in Python."""

import gc
import importlib
import json
import os
import pickle
import signal
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import nomads

EXAMPLES = Path(__file__).parents[3] / "examples" / "python"


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)

    def load(name):
        module = importlib.import_module(name)
        nomads.register_game(getattr(module, name.title()))
        return nomads.game(name)

    return load


@pytest.fixture(autouse=True)
def no_game_is_left_registered(monkeypatch):
    monkeypatch.setattr("nomads._model.registry._classes", {})


class Race:
    """Each seat takes one or two. Whoever takes the last gets the prize, and the others pay."""

    name = "race"
    players = range(2, 5)
    moves = (1, 2)

    def __init__(self, players, heap=7, prize=1.0):
        self.seats, self.heap, self.prize = players, heap, prize

    def start(self):
        return self.heap, 0

    def player(self, state):
        return state[1] if state[0] else None

    def legal_moves(self, state):
        return self.moves[: state[0]]

    def play(self, state, move):
        return state[0] - move, (state[1] + 1) % self.seats

    def scores(self, state):
        last = (state[1] - 1) % self.seats
        return [self.prize * (1 if seat == last else -1) for seat in range(self.seats)]

    def key(self, state):
        return state


def race(seats=2, options=(), **changes):
    nomads.register_game(type("Changed", (Race,), changes))
    return nomads.game("race", seats, **dict(options))


def after(game, *moves):
    state = game.new_state()
    for move in moves:
        state.play(move)
    return state


@pytest.mark.parametrize("name", ["kuhn", "four"])
def test_the_examples_conform(name, example):
    example(name).check(games=5)


@pytest.mark.parametrize("seed", range(3))
def test_connect_four_in_python_gives_the_native_uct_result(seed, example):
    found = [
        nomads.search(after(game, "4", "4", "3"), agent="uct", simulations=500, seed=seed)
        for game in (example("four"), nomads.game("connect_four"))
    ]
    ours, native = ([(m.move.text, m.visits, m.value) for m in each.moves] for each in found)
    assert ours == native


@pytest.mark.parametrize("selection", ["uct", "puct", "gumbel", "rave"])
def test_every_selection_rule_proves_a_race(selection):
    result = nomads.search(race().new_state(), selection=selection, seed=1, tree=True)
    assert (result.best.text, result.moves[0].proven, result.moves[0].lead) == ("1", True, 2)
    assert result.tree.edges[0].move == result.best


def test_exploration_is_what_the_spec_says():
    """One seat takes a sure win or a sure loss, so UCB1 fixes the visits."""
    game = race(
        start=lambda _: (),
        player=lambda _, state: (0, "chance", None)[len(state)],
        legal_moves=lambda *_: (1, 2),
        outcomes=(0,),
        chances=lambda *_: {0: 1},
        play=lambda _, state, step: (*state, step),
        scores=lambda _, state: [state[0] == 1, state[0] == 2],
    )
    for given, c in [({}, 0.25), ({"c": 1}, 1)]:
        visits = [1, 1]
        for total in range(2, 200):
            bonus = c * np.sqrt(np.log(total) / np.array(visits))
            visits[int(bonus[1] > 1 + bonus[0])] += 1
        result = nomads.search(game.new_state(), reward="win", simulations=200, seed=1, **given)
        assert [entry.visits for entry in result.moves] == visits
        assert f",c={c}," in result.spec


@pytest.mark.parametrize("expand", [2, 6, 10])
def test_a_position_gets_its_node_at_the_arrival_that_the_spec_says(expand):
    start = race(options={"heap": 30}).new_state()
    before, at = (
        nomads.search(start, moves=["1"], expand=expand, simulations=count, seed=1).stats.nodes
        for count in (expand - 1, expand)
    )
    assert at == before + 1


def test_an_agent_takes_up_rules_that_are_registered_again():
    agent = nomads.agent("mcts", seed=1)
    assert agent.choose(race(options={"heap": 2}).new_state()).text == "2"
    misere = race(options={"heap": 2}, scores=lambda self, end: Race.scores(self, end)[::-1])
    assert agent.choose(misere.new_state()).text == "1"


def test_fractions_reach_states_searches_matches_and_data(tmp_path):
    game = race(3, {"prize": "0.25", "heap": 6})
    assert game.options == {"heap": 6, "prize": 0.25}
    assert after(game, "2", "2", "2").scores == [-0.25, -0.25, 0.25]
    assert set(game.new_state().playouts(20, seed=1).ravel()) == {0.25, -0.25}
    best = nomads.search(after(game, "2", "2"), seed=1).moves[0]
    assert (best.move.text, best.lead, best.proven) == ("2", 0.5, False)
    report = nomads.match(game, ["greedy", "random"], 6, seed=1, out=tmp_path / "match")
    assert set(report.columns()["score_0"]) == {0.25, -0.25}
    assert nomads.load_report(tmp_path / "match").lead == report.lead
    nomads.selfplay(game, 2, simulations=10, seed=1, out=tmp_path / "data")
    assert set(nomads.load_selfplay(tmp_path / "data").scores.ravel()) == {0.25, -0.25}


def test_states_that_change_in_place_are_copied_and_freed():
    class Heap(list):
        alive = 0

        def __init__(self, items):
            super().__init__(items)
            Heap.alive += 1

        def __del__(self):
            Heap.alive -= 1

    def play(self, state, move):
        state[:] = Race.play(self, state, move)

    game = race(start=lambda _: Heap([6, 0]), copy=lambda _, state: Heap(state), play=play)
    game.check(games=3)
    state, agent, blocks = game.new_state(), nomads.agent("mcts:simulations=8", seed=1), []
    for _ in range(2):
        for seed in range(500):
            nomads.search(state, simulations=8, seed=seed)
            agent.choose(state)
        gc.collect()
        # The interpreter's cache of attributes holds on to the names that were asked for.
        (sys._clear_internal_caches if sys.version_info >= (3, 13) else sys._clear_type_cache)()
        blocks.append((Heap.alive, sys.getallocatedblocks()))
    assert state == game.new_state()
    assert blocks[1][0] == blocks[0][0] <= 4096
    assert blocks[1][1] - blocks[0][1] < 100
    del game, state, agent
    gc.collect()
    assert Heap.alive == 0


def test_a_view_has_nothing_of_the_other_card(example):
    game = example("kuhn")
    views = [
        after(game, "chance Q", card, "pass", "bet").view(0) for card in ("chance J", "chance K")
    ]
    assert views[0] == views[1]
    assert views[0].table() == views[1].table()
    assert views[0] == pickle.loads(pickle.dumps(views[1]))
    for hidden in ("so", "mo", "pimc"):
        first, second = (nomads.search(view, hidden=hidden, seed=1).moves for view in views)
        assert first == second
    dealt = {views[0].sample(seed).table()["history"][1] for seed in range(30)}
    assert dealt == {"chance J", "chance K"}


@pytest.mark.parametrize("hidden", ["so", "mo", "pimc"])
@pytest.mark.parametrize(("own", "best"), [("K", "bet"), ("J", "pass")])
def test_a_king_calls_and_a_jack_folds(hidden, own, best, example):
    state = after(example("kuhn"), "chance Q", f"chance {own}", "bet")
    assert nomads.search(state, hidden=hidden, simulations=100, seed=1).best.text == best


def test_a_belief_weighs_the_deals(example):
    game = example("kuhn")
    weak, strong = (after(game, f"chance {card}", "chance Q", "bet") for card in "JK")
    for believed, best in [(weak, "bet"), (strong, "pass")]:
        assert nomads.search(weak.view(1), belief=[(believed, 1)], seed=1).best.text == best


def test_a_seat_follows_a_record_up_to_the_showdown(example, tmp_path):
    game = example("kuhn")
    record = nomads.Record(game, tuple(map(game.move, ["chance K", "chance J", "bet"])))
    (tmp_path / "seen.txt").write_text(str(record.seen_by(1)))
    assert [move.text for move in record.seen_by(1).moves] == ["?", "chance J", "bet"]
    assert nomads.load(tmp_path / "seen.txt") == record.replay().view(1)
    view = after(game, "chance K", "chance Q", "bet").view(1)
    with pytest.raises(ValueError, match="depends on steps that it did not see"):
        view.play("bet")


def test_a_showdown_may_be_advised_and_chosen(example, run_nomads):
    class Caller:
        def choose(self, view):
            return "bet"

    assert len(nomads.match(example("kuhn"), [Caller(), "random"], 20, seed=1).records) == 20
    record = "game: kuhn\nseat: 1\n?\nchance Q\nbet\n"
    done = run_nomads("best", "-", "--import=kuhn", "--simulations=200", stdin=record, cwd=EXAMPLES)
    assert "Best move: bet" in done.stdout, done.stderr


CHANCE = {"player": lambda *_: "chance", "outcomes": (1, 2)}
FAULTS = [
    ({"play": lambda *_: 1 / 0}, "play", "raised ZeroDivisionError.* at test_own_games.py"),
    ({"play": lambda *_: None}, "play", "must return a new state"),
    ({"start": lambda: 0}, "start", "raised TypeError"),
    ({"legal_moves": lambda *_: []}, "legal_moves", "the game is not over"),
    ({"legal_moves": lambda *_: [3]}, "legal_moves", "gave 3, which is not among its moves"),
    ({"legal_moves": lambda *_: [1, 1]}, "legal_moves", "a move twice"),
    ({"legal_moves": lambda *_: None}, "legal_moves", "not iterable"),
    ({"player": lambda *_: 2}, "player", "gave 2, not a seat from 0 to 1"),
    ({"player": lambda *_: "chance"}, "player", "has no chances"),
    ({"play": lambda _, state, move: state}, "player", "has not ended the game within"),
    ({"scores": lambda *_: [1]}, "scores", "not a list of 2 numbers"),
    ({"scores": lambda *_: [1, float("nan")]}, "scores", "a score is a number"),
    ({"key": lambda *_: object()}, "key", "a key is made of"),
    (CHANCE | {"chances": lambda *_: {1: 0.5, 2: 0.4}}, "chances", "sum to 0.9, not 1"),
    (CHANCE | {"chances": lambda *_: {1: 1.5, 2: -0.5}}, "chances", "no probability"),
    (CHANCE | {"chances": lambda *_: {7: 1}}, "chances", "not among its outcomes"),
    ({"information": lambda _, s, seat: s, "resample": lambda *_: [1]}, "resample", "can tell"),
    ({"information": lambda _, s, seat: s, "resample": lambda *_: [5]}, "resample", "no legal"),
]


@pytest.mark.parametrize(("changes", "method", "problem"), FAULTS)
def test_a_fault_names_the_game_and_the_method(changes, method, problem):
    game = race(**changes)
    for use in (game.check, lambda: nomads.match(game, ["mcts:threads=2"], 20, seed=1, threads=2)):
        with pytest.raises(ValueError, match=rf"^race: {method}\(\) .*{problem}") as caught:
            use()
        assert (caught.value.game, caught.value.method) == ("race", method)


def test_a_state_outlives_a_fault():
    state = race(play=lambda self, state, move: Race.play(self, state, 1 // (2 - move))).new_state()
    with pytest.raises(ValueError, match=r"after: 2") as caught:
        state.play("2")
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    state.play("1")
    assert state.table() == {"history": ["1"]}


def test_conformance_finds_a_shallow_copy_and_a_leak(example):
    def play(self, state, move):
        state[0] = Race.play(self, state[0], move)

    class Shared(list):
        pass

    shallow = race(
        start=lambda _: Shared([[(7, 0)]]),
        copy=lambda _, state: Shared(state),
        play=lambda self, state, move: play(self, state[0], move),
        key=None,
        **{
            name: lambda self, state, name=name: getattr(Race, name)(self, state[0][0])
            for name in ("player", "legal_moves", "scores")
        },
    )
    with pytest.raises(ValueError, match=r"play\(\) changes an earlier state"):
        shallow.check()
    rules = example("kuhn")._source.rules
    peeks = {"features": lambda self, state, seat: rules.features(self, state, 1 - seat)}
    nomads.register_game(type("Leaky", (rules,), peeks))
    with pytest.raises(ValueError, match=r"features\(\) shows seat . more than information"):
        nomads.game("kuhn").check()


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"name": "My Game"}, "needs a name like"),
        ({"name": "connect_four"}, "already a compiled game"),
        ({"play": None}, r"lack play\(\)"),
        ({"players": range(2, 6)}, "players is 2, 3 or 4"),
        ({"moves": (1, 1)}, "listed twice"),
        ({"moves": ("a", "A")}, "a name of its own"),
        ({"moves": ("a#",)}, "a record could not hold"),
        ({"moves": range(10**9)}, "at most 32,000"),
        ({"outcomes": "ab"}, "lacks chances"),
        ({"options": {"hep": 3}}, "did you mean heap"),
        ({"options": {"heap": "many"}}, "heap: expected a value like 7"),
    ],
)
def test_a_wrong_declaration_is_refused(changes, problem):
    with pytest.raises(ValueError, match=problem):
        race(**changes)


def test_ctrl_c_stops_a_search(example):
    state = example("four").new_state()
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
            nomads.search(state, seconds=600, threads=2)
    finally:
        signal.signal(signal.SIGINT, usual)
    assert nomads.search(state, simulations=10).simulations == 10


def test_threads_and_processes_play_the_same_games():
    members = {
        name: value for name, value in vars(Race).items() if name not in ("__dict__", "__weakref__")
    }
    nomads.register_game(type("AsInANotebook", (), members | {"__module__": "__main__"}))
    game, agents = nomads.game("race", heap=20), ["uct:simulations=9,threads=2", "random"]
    alone = nomads.match(game, agents, 8, seed=1, threads=1).records
    assert nomads.match(game, agents, 8, seed=1, threads=4).records == alone
    assert nomads.match(game, agents, 8, seed=1, threads=1, backend="processes").records == alone


def test_evaluators_environments_and_training_read_the_features(example, tmp_path):
    game = example("kuhn")
    state, seen = after(game, "chance K", "chance J"), []

    def evaluate(batch):
        seen.append(batch.features[0].copy())
        return None, None

    nomads.search(state, evaluator=evaluate, simulations=5, seed=1)
    assert seen[0].nonzero()[0].tolist() == [2, 9]
    batch = nomads.vector_env(game, 4, seed=1, threads=2).reset()
    assert np.array_equal(batch.features[:, :3].sum(axis=1), [1] * 4)
    run = nomads.train(game, tmp_path, games=500, seed=1)
    king = after(game, "chance J", "chance K", "bet")
    assert nomads.agent(f"net:weights={run.weights}").choose(king).text == "bet"
    with pytest.raises(ValueError, match="race has no features"):
        nomads.train(race(), tmp_path / "none")


def test_commands_and_their_workers_find_an_imported_game(run_nomads, tmp_path):
    match = ["match", "kuhn", "uct:simulations=9", "random", "--games=6", "--seed=1", "--json"]
    assert "--import MODULE" in run_nomads(*match, cwd=EXAMPLES).stderr
    here = run_nomads("--import", "kuhn", *match, cwd=EXAMPLES)
    away = run_nomads(*match, "--import=kuhn", "--backend=processes", "--threads=1", cwd=EXAMPLES)
    assert json.loads(here.stdout)["lead"] == json.loads(away.stdout)["lead"], away.stderr


def test_an_entry_point_adds_a_game_but_a_file_imports_nothing(run_nomads, tmp_path):
    (tmp_path / "four-1.dist-info").mkdir()
    (tmp_path / "four-1.dist-info/METADATA").write_text("Name: four\nVersion: 1\n")
    (tmp_path / "four-1.dist-info/entry_points.txt").write_text("[nomads.games]\nfour = four\n")
    env = {"PYTHONPATH": f"{tmp_path}{os.pathsep}{EXAMPLES}"}
    done = run_nomads(
        "best", "-", "--json", "--simulations=200", stdin="game: four\n1\n2\n1\n2\n1\n2\n", env=env
    )
    assert json.loads(done.stdout)["best"] == "1", done.stderr
    assert "there is no game kuhn" in run_nomads("show", "-", stdin="game: kuhn\n", env=env).stderr


def test_openspiels_solvers_see_the_chips(example):
    pytest.importorskip("pyspiel")
    from open_spiel.python import policy
    from open_spiel.python.algorithms import exploitability

    game = nomads.openspiel_game(example("kuhn"), reward="score")
    uniform = policy.UniformRandomPolicy(game)
    assert exploitability.exploitability(game, uniform) == pytest.approx(11 / 24)
