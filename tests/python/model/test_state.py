"""States and views, in every game."""

import collections
import copy
import gc
import json
import pickle
import weakref

import numpy as np
import pytest

import nomads

SETUPS = [("connect_four", 2), ("assyria", 2), ("assyria", 4), ("origin", 2), ("origin", 3)]


@pytest.fixture(scope="module", params=SETUPS, ids="{0[0]}-{0[1]}".format)
def states(request, random_states):
    return list(random_states(nomads.game(*request.param)))


def test_a_step_has_either_legal_moves_or_chances(states):
    for state in states[:-1]:
        moves, chances = state.legal_moves(), state.chances()
        assert bool(moves) == (state.player is not None) != bool(chances)
        assert moves == sorted(moves, key=int)
        assert not chances or sum(chances.values()) == pytest.approx(1)
        assert state.returns == [0] * state.game.players


def test_at_the_end_the_best_scores_share_the_win(states):
    end = states[-1]
    assert (end.is_over, end.player, end.legal_moves(), end.chances()) == (True, None, [], {})
    assert sum(end.returns) == pytest.approx(1)
    assert [share > 0 for share in end.returns] == [s == max(end.scores) for s in end.scores]
    with pytest.raises(ValueError, match="game is over"):
        end.play(0)


def test_a_position_comes_back_from_its_table_through_json(states):
    for step, state in enumerate(states):
        for position in (state, state.view(step % state.game.players)):
            assert state.game.from_table(json.loads(json.dumps(position.table()))) == position


def test_copies_and_pickles_go_on_alone_from_the_same_position(states):
    state = next(state for state in states[len(states) // 2 :] if state.legal_moves())
    for position in (state, state.view(state.player)):
        twins = [position.copy(), copy.copy(position), copy.deepcopy(position)]
        for twin in [*twins, pickle.loads(pickle.dumps(position))]:
            assert (twin, hash(twin)) == (position, hash(position))
            twin.play(twin.legal_moves()[0])
            assert twin != position


def test_a_view_shows_moves_only_to_the_mover(states):
    game = states[0].game
    for state in states[::7]:
        for seat in range(game.players):
            view = state.view(seat)
            assert (view.seat, view.player, view.scores) == (seat, state.player, state.scores)
            assert view.legal_moves() == (state.legal_moves() if seat == state.player else [])
            mask = view.mask()
            assert (mask.dtype, mask.shape) == (np.bool_, (game.num_moves,))
            assert np.flatnonzero(mask).tolist() == list(map(int, view.legal_moves()))


def test_features_are_zeros_and_ones_that_follow_the_game(states):
    features = np.stack([state.view(0).features() for state in states])
    assert (features.dtype, features.shape[1]) == (np.uint8, states[0].game.num_features)
    assert np.unique(features).tolist() == [0, 1]
    assert len(np.unique(features, axis=0)) > len(states) / 2


def test_different_public_positions_give_different_views(states):
    assert len({state.view(0) for state in states}) == len(states)
    assert states[-1].view(0) != states[-1].view(1) != states[-1]


def test_a_move_is_played_as_a_move_its_text_or_its_id(midgame):
    state = midgame("assyria")
    move = state.legal_moves()[-1]
    forms = [move, str(move), int(move), np.int16(int(move))]
    ends = [state.copy() for _ in forms]
    for end, form in zip(ends, forms, strict=True):
        end.play(form)
    assert ends[0] == ends[1] == ends[2] == ends[3] != state


@pytest.mark.parametrize("name", ["assyria", "origin"])
def test_an_illegal_move_lists_the_legal_ones_and_changes_nothing(name, midgame):
    state = midgame(name)
    illegal = int(np.flatnonzero(~state.view(state.player).mask())[0])
    for position in (state, state.view(state.player)):
        before = position.copy()
        for move in (illegal, state.game.num_moves, -1, 10**9, "dance", None):
            with pytest.raises(ValueError, match=f"Legal here: {state.legal_moves()[0]}"):
                position.play(move)
        assert position == before


@pytest.mark.parametrize("seat", [-1, 2, "0", None])
def test_a_view_needs_a_seat_of_the_game(seat):
    with pytest.raises(ValueError, match="seat must be a whole number from 0 to 1"):
        nomads.game("origin").new_state().view(seat)


@pytest.mark.parametrize("name", ["assyria", "origin"])
def test_deal_plays_up_to_a_decision_as_its_seed_says(name):
    def dealt(seed):
        state = nomads.game(name).new_state()
        state.deal(seed=seed)
        return state

    assert dealt(1) == dealt(1) != dealt(2)
    assert dealt(1).player is not None
    assert dealt(1).deal(seed=5) == []


def test_deal_with_one_seed_is_fair_from_position_to_position(random_states):
    game, thirds = nomads.game("assyria"), collections.Counter()
    for state in (state for seed in range(12) for state in random_states(game, seed)):
        if len(odds := state.chances()) >= 10:
            drawn = state.deal(seed=1)[0]
            rank = sum(p for move, p in odds.items() if move < drawn) + odds[drawn] / 2
            thirds[int(3 * rank)] += 1
    assert thirds.total() > 200
    assert all(thirds[third] > thirds.total() / 5 for third in range(3))


@pytest.mark.parametrize("name", ["assyria", "connect_four", "origin"])
def test_what_is_no_table_is_refused(name):
    cyclic = {}
    cyclic["board"] = cyclic
    game = nomads.game(name)
    cases = [([], "a table is a dict"), ({"?": 1}, "no key"), (cyclic, "nested")]
    for table, cause in cases:
        with pytest.raises(ValueError, match=cause):
            game.from_table(table)


def test_a_move_is_played_by_keyword_and_other_calls_are_refused():
    state = nomads.game("connect_four").new_state()
    state.play(move="4")
    for arguments, keywords in [((), {}), ((1, 2), {}), ((), {"id": 1}), ((1,), {"move": 1})]:
        with pytest.raises(TypeError, match="one argument"):
            state.play(*arguments, **keywords)
    assert state.table()["board"][-1] == "...x..."


def test_a_move_of_another_game_is_read_by_its_text_and_not_by_its_id():
    state = nomads.game("connect_four").new_state()
    assert state.legal_moves()[0] == nomads.Move(0, "1")
    state.play(nomads.Move(0, "7"))
    assert state.table()["board"][-1] == "......x"
    for move in (nomads.game("assyria").move(0), 2**16, 2**64, -(2**64), 0.0):
        with pytest.raises(ValueError, match="Legal here: 1, 2"):
            state.play(move)


def test_any_kind_of_integer_is_an_id_but_an_array_of_them_is_not():
    class Column:
        id = 6

        def __index__(self):
            return 3

    state = nomads.game("connect_four").new_state()
    assert len(state.legal_moves()) == 7  # so each id has its Move, as in a long game
    for move in (0, np.int8(1), np.array(2), Column()):
        state.play(move)
    with pytest.raises(ValueError, match="a move is a Move, its text or its id"):
        state.play(np.array([4, 5]))
    assert state.table()["board"][-1] == "xoxo..."


def test_an_id_out_of_range_is_never_taken_from_the_end_of_the_known_moves():
    game = nomads.game("connect_four")
    state = game.new_state()
    assert len(state.legal_moves()) == game.num_moves
    for number in (-1, game.num_moves):
        with pytest.raises(ValueError, match=f"there is no move {number}"):
            state.play(number)
    with pytest.raises(ValueError, match="there is no move 7"):
        game._move(7)  # as for an id in a damaged file


def test_a_copy_of_a_subclass_is_made_by_its_constructor():
    class Counting(nomads.State):
        def __init__(self, game, native):
            super().__init__(game, native)
            self.played = 0

        def play(self, move):
            super().play(move)
            self.played += 1

    game = nomads.game("connect_four")
    state = Counting(game, game.new_state()._native)
    state.play(3)
    twin = copy.copy(state)
    assert (type(twin), twin, state.played, twin.played) == (Counting, state, 1, 0)


def test_a_position_that_no_game_made_is_refused():
    with pytest.raises(TypeError, match="new_state"):
        nomads.State(nomads.game("connect_four"), None)
    blank = nomads.State.__new__(nomads.State)
    for use in (blank.copy, blank.legal_moves, lambda: blank.play(0), lambda: blank.player):
        with pytest.raises(AttributeError, match="never initialised"):
            use()


def test_a_game_that_holds_its_own_state_is_collected():
    game = nomads.game("connect_four")
    game.state = game.new_state().copy()
    game.state.play(game.state.legal_moves()[0])
    alive = weakref.ref(game)
    del game
    gc.collect()
    assert alive() is None
