"""OpenSpiel's games under our search."""

import pickle
import random

import pytest

import nomads

pyspiel = pytest.importorskip("pyspiel")

GAMES = [
    "tic_tac_toe",
    "nim(pile_sizes=1;2;3)",
    "pig(players=3,winscore=10)",
    "kuhn_poker(players=3)",
    "leduc_poker",
    "mancala",
]


@pytest.mark.parametrize("name", GAMES)
def test_a_game_agrees_with_openspiel_at_every_step(name):
    game, rng = nomads.game(f"openspiel:{name}"), random.Random(1)
    game.check(games=2)
    for _ in range(5):
        ours, theirs = game.new_state(), pyspiel.load_game(name).new_initial_state()
        while not theirs.is_terminal():
            first = game.num_moves * theirs.is_chance_node()
            if theirs.is_chance_node():
                odds = {move.id - first: share for move, share in ours.chances().items()}
                assert odds == pytest.approx(dict(theirs.chance_outcomes()))
            else:
                assert ours.player == theirs.current_player()
                assert list(map(int, ours.legal_moves())) == theirs.legal_actions()
            theirs.apply_action(action := rng.choice(theirs.legal_actions()))
            ours.play(first + action)
        assert ours.scores == theirs.returns()
        assert pickle.loads(pickle.dumps(ours)) == ours


def test_search_proves_tic_tac_toe_a_draw():
    start = nomads.game("openspiel:tic_tac_toe").new_state()
    result = nomads.search(start, simulations=10_000, seed=1)
    assert {(entry.proven, entry.value, entry.lead) for entry in result.moves} == {(True, 0.5, 0)}


@pytest.mark.parametrize(("piles", "wins"), [("1;3;5;7", False), ("2;3;5;7", True)])
def test_search_solves_nim(piles, wins):
    game = nomads.game(f"openspiel:nim(pile_sizes={piles},is_misere=False)")
    best = nomads.search(game.new_state(), simulations=20_000, seed=1).moves[0]
    assert (best.proven, best.value) == (True, wins)


@pytest.mark.parametrize("name", ["hearts", "euchre"])
def test_deals_that_openspiel_resamples_wrongly_are_drawn_again(name, random_states):
    states = random_states(nomads.game(f"openspiel:{name}"), seed=1)
    for state in [state for state in states if state.player is not None][::4]:
        view = state.view(state.player)
        assert view.sample(seed=1).view(view.seat) == view


@pytest.mark.parametrize(
    ("name", "outcomes"),
    [("chess(chess960=true)", 960), ("bridge(use_double_dummy_result=false)", 52)],
)
def test_a_game_begins_with_its_draw(name, outcomes):
    assert len(nomads.game(f"openspiel:{name}").new_state().chances()) == outcomes


def test_a_person_plays_a_hand_to_its_showdown(run_nomads):
    done = run_nomads(
        "play", "openspiel:leduc_poker", "--seed=1", "--simulations=20", stdin="1\n" * 4
    )
    assert "The game is over" in done.stdout, done.stderr


def test_features_begin_with_a_tensor_of_bits():
    state, theirs = (
        nomads.game("openspiel:tic_tac_toe").new_state(),
        pyspiel.load_game("tic_tac_toe").new_initial_state(),
    )
    state.play(4)
    theirs.apply_action(4)
    assert state.view(1).features()[:31].tolist() == [*theirs.observation_tensor(1), 0, 1, 1, 0]


def test_records_and_folders_name_the_game(tmp_path):
    game = nomads.game("openspiel:hex", board_size=3)
    assert game == nomads.game("openspiel:hex(board_size = 3)", players=2)
    assert nomads.game("openspiel:kuhn_poker", 3) == nomads.game("openspiel:kuhn_poker(players=3)")
    assert nomads.game("openspiel:kuhn_poker", 2) == nomads.game("openspiel:kuhn_poker")
    report = nomads.match(
        game, ["mcts:simulations=20", "random"], 4, seed=1, out=tmp_path / "match"
    )
    (tmp_path / "game.txt").write_text(str(report.records[0]))
    assert nomads.load(tmp_path / "game.txt") == report.records[0].replay()
    assert nomads.load_report(tmp_path / "match").records == report.records


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("tic_tac_to", "did you mean tic_tac_toe"),
        ("hex(size=3)", "Unknown parameter 'size'"),
        ("hex(board_size=3", "write a game like"),
        ("goofspiel", "do not take turns"),
        ("2048", "for 2 to 4 players, and it has 1"),
        ("negotiation", "does not list the outcomes"),
        ("phantom_ttt", "cannot resample"),
        ("gomoku(size=200)", "over 32,000 moves"),
        ("efg_game(filename=game.efg)", "names a file"),
        ("connect_four(rows=0)", "rows must be at least 1"),
        ("misere(game=hex(board_size=-1))", "board_size must be at least 1"),
        ("mnk(m=0)", r"^openspiel:mnk\(m=0\): it needs moves"),
        ("bridge", r"Write bridge\(use_double_dummy_result=False\)"),
        ("zerosum(game=bridge(dealer_vul=True))", "far too slow"),
    ],
)
def test_a_game_that_does_not_fit_is_refused_with_the_reason(name, reason):
    with pytest.raises(ValueError, match=reason):
        nomads.game(f"openspiel:{name}")
