"""Asking for the best move."""

import dataclasses
import json
import pickle

import pytest

import nomads


def connect_four(columns=""):
    state = nomads.game("connect_four").new_state()
    for column in columns:
        state.play(column)
    return state


@pytest.mark.parametrize(("name", "players"), [("assyria", 3), ("connect_four", 2), ("origin", 4)])
def test_a_result_ranks_every_legal_move_with_a_playable_line(name, players, midgame):
    state = midgame(name, players)
    before = state.copy()
    result = nomads.search(state, simulations=2000, threads=2, seed=3)
    assert state == before
    assert sorted(entry.move for entry in result.moves) == state.legal_moves()
    visits = [entry.visits for entry in result.moves]
    assert (result.best, visits) == (result.moves[0].move, sorted(visits, reverse=True))
    assert sum(visits) == result.simulations == 2000
    for entry in result.moves:
        assert 0 <= entry.value <= 1
        after = state.copy()
        for played, move in enumerate((entry.move, *entry.line), 1):
            after.play(move)
            if played <= len(entry.turn):
                assert (after.player == state.player) == (played < len(entry.turn))


def test_a_sure_win_is_worth_all_of_the_win_and_its_point():
    best = nomads.search(connect_four("121212"), seed=1).moves[0]
    assert (str(best.move), best.value, best.lead, best.line) == ("1", 1, 1, ())


def test_the_stats_describe_the_search():
    result = nomads.search(connect_four(), seed=1)
    stats = result.stats
    assert result.simulations == 1000
    assert min(stats.seconds, stats.nodes, stats.depth, stats.bytes) > 0
    assert dict(stats)["nodes"] == stats.nodes
    assert stats.steps >= 7 * result.simulations
    assert stats.instruction_set in ("x86-64-v3", "x86-64", "aarch64", "generic")


def test_a_budget_in_seconds_is_used_up():
    assert nomads.search(connect_four(), seconds=0.05).stats.seconds >= 0.05


def test_the_result_says_when_the_memory_limit_was_reached():
    result = nomads.search(connect_four(), simulations=200_000, c=2, memory=1, seed=1)
    assert result.stats.memory_limit_reached
    assert result.stats.bytes <= 1 << 20
    assert result.simulations == 200_000


@pytest.mark.parametrize("name", ["assyria", "origin"])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_seed_fixes_the_result(name, threads, midgame):
    state = midgame(name)

    def moves(position, seed):
        settings = {"simulations": 1000 * threads, "threads": threads, "parallel": "root"}
        return nomads.search(position, seed=seed, **settings).moves

    assert moves(state, 1) == moves(state.view(state.player), 1) != moves(state, 2)


def test_a_result_holds_all_that_is_needed_to_repeat_it():
    result = nomads.search(connect_four("44"), simulations=500, selection="puct")
    assert nomads.search(result.view, agent=result.spec, seed=result.seed).moves == result.moves


def test_a_result_is_frozen_and_travels_as_a_pickle_or_json(midgame):
    result = nomads.search(midgame("origin"), simulations=50, seed=1)
    assert pickle.loads(pickle.dumps(result)) == result
    assert json.loads(json.dumps(result.to_dict()))["best"] == str(result.best)
    assert str(result.best) in repr(result)
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.simulations = 0


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        (connect_four("1212121"), "the game is over"),
        (nomads.game("assyria").new_state(), "a chance step comes next"),
        (connect_four().view(1), "seat 0 moves next"),
    ],
)
def test_a_position_with_no_move_to_find_says_what_comes_next(position, cause):
    with pytest.raises(ValueError, match=cause):
        nomads.search(position)
    with pytest.raises(ValueError, match=f"position 0: .*{cause}"):
        nomads.search_many([position])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"simulation": 5}, "did you mean simulations"),
        ({"simulations": 0}, "simulations: expected a whole number"),
        ({"simulations": 10**30}, "simulations: expected a whole number"),
        ({"seconds": float("nan")}, "seconds: expected a number"),
        ({"threads": -1}, "threads: expected a whole number"),
        ({"seed": -1}, "seed must be a whole number"),
        ({"hidden": "oracle"}, "only inside a match"),
        ({"agent": "random"}, "does not search"),
        ({"agent": "net"}, "no weights ship for connect_four"),
    ],
)
def test_a_bad_setting_is_refused_by_name(settings, cause):
    with pytest.raises(ValueError, match=cause):
        nomads.search(connect_four(), **settings)


def test_many_searches_do_not_depend_on_the_threads():
    states = [connect_four(columns) for columns in ("121212", "32323", "", "")]
    one, three = (nomads.search_many(states, seed=1, threads=threads) for threads in (1, 3))
    assert [result.moves for result in one] == [result.moves for result in three]
    assert [str(result.best) for result in one[:2]] == ["1", "3"]
    assert one[2].moves != one[3].moves
    assert nomads.search_many([]) == []
