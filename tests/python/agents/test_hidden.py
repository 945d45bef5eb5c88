"""Nothing that a seat is given depends on the cards that it cannot see."""

import numpy as np
import pytest

import nomads


def hands(state):
    return [tribe["hand"] for tribe in state.table()["tribes"]]


@pytest.fixture(scope="module", params=[2, 4])
def twins(request, midgame):
    """Two states that differ only in the secrets of the seats that are not to move."""
    state = midgame("origin", request.param)
    twin = state.view(state.player).sample(seed=1)
    assert hands(twin) != hands(state)
    return state, twin


def test_games_that_were_dealt_other_secrets_look_the_same():
    """The twin is made by real moves, and so does not rest on `sample`."""
    game = nomads.game("origin")
    states = [game.new_state(), game.new_state()]
    for _ in range(200):
        options = [list(state.chances()) or state.legal_moves() for state in states]
        secret = states[0].observed(options[0][0], 0) != options[0][0]
        shared = [move for move in options[0] if move in options[1]]
        moves = [options[0][0], options[1][-1]] if secret else [shared[0]] * 2
        for state, move in zip(states, moves, strict=True):
            state.play(move)
        ours, theirs = (state.view(0) for state in states)
        assert (ours, hash(ours), ours.table()) == (theirs, hash(theirs), theirs.table())
        np.testing.assert_array_equal(ours.features(), theirs.features())
        if hands(states[0])[1] and states[0].player is not None:
            break
    assert hands(states[0])[1] != hands(states[1])[1]
    assert states[0].view(1) != states[1].view(1)


def test_a_view_holds_its_own_cards_and_only_the_colours_of_the_others(twins):
    state = twins[0]
    for seat, (seen, held) in enumerate(zip(hands(state.view(0)), hands(state), strict=True)):
        assert len(seen) == len(held)
        assert seen == held if seat == 0 else set(seen) <= {"?yellow", "?orange", "?purple"}


def test_samples_vary_with_the_seed_alone_and_agree_with_the_view(twins):
    view, other = (state.view(state.player) for state in twins)
    samples = [view.sample(seed=seed) for seed in range(30)]
    assert samples == [other.sample(seed=seed) for seed in range(30)]
    assert len(set(samples)) > 10
    for sample in samples:
        assert sample.view(view.seat) == view
        assert view.game.from_table(sample.table()) == sample  # which checks every card's place


@pytest.fixture(scope="module")
def weights(twins, untrained, tmp_path_factory):
    game, path = twins[0].game, tmp_path_factory.mktemp("weights") / "untrained.safetensors"
    path.write_bytes(untrained(game))
    return path


@pytest.mark.parametrize("hidden", ["so", "mo", "pimc"])
@pytest.mark.parametrize("agent", ["mcts", "net"])
def test_seeded_searches_are_the_same(agent, hidden, twins, weights):
    settings = {"agent": agent, "hidden": hidden, "threads": 2, "parallel": "root"}
    settings |= {"weights": weights} if agent == "net" else {}
    ours, theirs = (nomads.search(state, simulations=2000, seed=1, **settings) for state in twins)
    assert ours.moves == theirs.moves
    assert len({entry.lead for entry in ours.moves}) > 1


def test_an_evaluator_is_shown_the_same_leaves(twins):
    def leaves_shown(state):
        shown = []

        def evaluator(batch):
            shown.append(batch.features.tobytes())
            return np.zeros(batch.mask.shape), np.zeros((len(batch), state.game.players))

        nomads.search(state, simulations=200, evaluator=evaluator, seed=1)
        return shown

    assert leaves_shown(twins[0]) == leaves_shown(twins[1])


@pytest.mark.parametrize("spec", ["random", "greedy", "uct:simulations=50"])
def test_seeded_agents_choose_the_same(spec, twins):
    for seed in range(5):
        assert len({nomads.agent(spec, seed=seed).choose(state) for state in twins}) == 1


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("simulations", [0, 100])
def test_the_network_leaks_no_hidden_card(players, simulations, midgame):
    state = midgame("origin", players)
    twins = {state, *(state.view(state.player).sample(seed) for seed in range(4))}
    results = [nomads.search(twin, agent="net", simulations=simulations, seed=1) for twin in twins]
    assert len(twins) > 1
    assert len({result.moves for result in results}) == 1
    assert len({entry.lead for entry in results[0].moves}) > 1
