"""Python agents in a match."""

import copy
import gc
import random
import sys
import threading
import weakref

import pytest

import nomads


class First:
    def choose(self, view):
        return view.legal_moves()[0]


class Follower(First):
    """Follows each game by `observe` alone, and checks that against the view that it is given."""

    def __init__(self, followers):
        self.enrol = lambda follower: followers.add(follower)  # a copy shares a function

    def reset(self):
        self.enrol(self)
        self.seen, self.seats = [], set()

    def observe(self, move):
        self.seen.append(move)

    def choose(self, view):
        if not self.seats:
            self.view = view.game.new_state().view(view.seat)
        self.seats.add(view.seat)
        while self.seen:
            self.view.play(self.seen.pop(0))
        assert self.view == view
        return super().choose(view)


@pytest.mark.parametrize("answer", [lambda move: move, str, int])
def test_a_choice_is_a_move_its_text_or_its_id(answer):
    class Agent:
        def choose(self, view):
            move = view.legal_moves()[0]
            view.play(move)  # its view is its own to change
            return answer(move)

    given, plain = (nomads.match("assyria", [a, "random"], 2, seed=1) for a in (Agent(), First()))
    assert given.records == plain.records


@pytest.mark.parametrize("times_named", [1, 3])
def test_an_object_in_several_seats_is_copied_so_that_each_sees_one_seats_secrets(times_named):
    followers = set()
    given = Follower(followers)
    nomads.match(nomads.game("origin", 3), [given] * times_named, games=2, seed=1)
    assert given in followers
    assert sorted(seat for each in followers for seat in each.seats) == [0, 1, 2]


def test_an_observer_does_not_see_the_cards_of_others():
    class Observer(First):
        def observe(self, move):
            seen.append(str(move))

    seen = []
    record = nomads.match("origin", [Observer(), "random"], games=1, seed=1).records[0]
    state, expected = record.game.new_state(), []
    for move in record.moves:
        expected.append(str(state.observed(move, 0)))
        state.play(move)
    assert seen == expected
    assert "deal ?" in seen


def test_an_object_that_cannot_be_copied_may_fill_one_seat_only():
    agent = First()
    agent.lock = threading.Lock()
    game = nomads.game("assyria", 3)
    assert nomads.match(game, [agent, "random"], games=1).games == 1
    with pytest.raises(ValueError, match="give one object for each seat"):
        nomads.match(game, ["random", agent], games=1)


def test_reset_gets_a_seed_that_makes_a_random_agent_repeat():
    class Dice:
        spec = "dice:sides=6"

        def reset(self, seed):
            self.rng = random.Random(seed)
            seeds.append(seed)

        def choose(self, view):
            return self.rng.choice(view.legal_moves())

    seeds = []
    first, second = (nomads.match("assyria", [Dice(), "random"], 4, seed=1) for _ in range(2))
    assert first.records == second.records
    assert len(set(seeds)) == 4
    assert max(seeds) < 2**32
    assert first.agents[0].name == first.agents[0].spec == "dice:sides=6"


def test_a_named_class_gets_an_instance_for_each_seat(tmp_path, monkeypatch):
    (tmp_path / "counted_agent.py").write_text(
        "made = []\n"
        "class Agent:\n"
        "    def __init__(self): made.append(self)\n"
        "    def choose(self, view): return view.legal_moves()[-1]\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    report = nomads.match(nomads.game("assyria", 4), ["random", "py:counted_agent:Agent"], games=2)
    assert len(sys.modules.pop("counted_agent").made) == 3
    assert report.agents[1].spec == "py:counted_agent:Agent"


class Failing(First):
    """Plays three games, and goes wrong at its second move of the fourth."""

    def __init__(self, failure):
        self.failure, self.games = failure, 0

    def reset(self):
        self.games, self.moves = self.games + 1, 0

    def choose(self, view):
        self.moves += 1
        return self.failure() if (self.games, self.moves) == (4, 2) else super().choose(view)


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (lambda: 1 / 0, "choose raised ZeroDivisionError: .*test_match_guests.py"),
        (lambda: "pass", 'illegal move: "pass" is not legal. Legal here: draft'),
        (lambda: 10**6, "illegal move: there is no move 1000000"),
        (lambda: None, "illegal move: .* not None"),
    ],
)
def test_a_failure_names_the_agent_and_keeps_the_games(failure, message, tmp_path):
    def play(agent, out=None):
        return nomads.match("assyria", ["random", agent], games=6, seed=1, out=out)

    with pytest.raises(ValueError, match=f'"Failing", in seat 0 of game 3: .*{message}') as caught:
        play(Failing(failure), tmp_path)
    error, whole = caught.value, play(First())
    assert error.report.records == whole.records[:3]
    assert str(error.record) in str(error)
    assert error.record.moves == whole.records[3].moves[: len(error.record.moves)]
    assert error.record.replay().player == 0
    assert isinstance(error.__cause__, ZeroDivisionError) == ("raised" in message)

    resumed = Failing(failure)
    assert play(resumed, tmp_path).records == whole.records
    assert resumed.games == 3


@pytest.mark.parametrize("method", ["reset", "observe"])
def test_a_failure_outside_choose_is_named_too(method):
    agent = First()
    setattr(agent, method, lambda *_: 1 / 0)
    with pytest.raises(ValueError, match=f'"First", in seat 0 of game 0: {method} raised Zero'):
        nomads.match("assyria", [agent, "random"])


def test_an_agent_that_exits_is_named_like_one_that_raises():
    with pytest.raises(ValueError, match=r'"Failing", .* choose raised SystemExit') as caught:
        nomads.match("assyria", [Failing(sys.exit), "random"])
    assert caught.value.report.games == 3


def test_ctrl_c_passes_through_an_agent():
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        nomads.match("assyria", [Failing(interrupt), "random"])


def test_a_report_does_not_keep_its_agents_alive():
    agent = First()
    watch = weakref.ref(agent)
    report = nomads.match("assyria", [agent, "random"], games=1)
    del agent
    gc.collect()
    assert watch() is None
    assert copy.deepcopy(report).records == report.records
