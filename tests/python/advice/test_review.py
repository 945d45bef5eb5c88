import json

import pytest

import nomads
from nomads._formats.load import parse
from nomads._formats.session import Session

# Seat 0 could win in column 1, but plays 7 and lets seat 1 win in column 2.
BLUNDER = "game: connect_four\n1\n2\n1\n2\n1\n2\n7\n2\n"
QUICK = {"agent": "mcts:playouts=random", "simulations": 100, "seed": 1}


def opening(name, steps):
    session = Session(nomads.game(name).new_state())
    agent = nomads.agent("random", seed=1)
    while len(session.moves) < steps:
        for move in session.position.copy().deal(seed=1) or [agent.choose(session.position)]:
            session.play(move)
    return session


def test_a_blunder_is_found_with_the_better_move(run_nomads, tmp_path):
    plot = tmp_path / "plot.png"
    arguments = ["review", "-", "--seat", 0, "--seed", 1]
    found = json.loads(run_nomads(*arguments, "--json", "--plot", plot, stdin=BLUNDER).stdout)
    last = found["turns"][-1]
    assert (last["moves"], last["best"], found["final_value"]) == (["7"], ["1"], 0)
    assert last["cost"] > 0.8
    assert found["luck"] == 0
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert "Turn 4 cost most" in run_nomads(*arguments, stdin=BLUNDER).stdout


def test_the_winning_move_costs_nothing():
    last = nomads.review(parse(BLUNDER).record(), 1, **QUICK).turns[-1]
    assert (last.cost, last.best, last.value) == (0, last.moves, 1)


def test_a_full_record_and_one_seats_record_get_the_same_review():
    whole = opening("origin", 60)
    own = nomads.review(whole.seen_by(1).record(), threads=1, **QUICK)
    assert own.turns == nomads.review(whole.record(), 1, threads=2, **QUICK).turns
    assert any(turn.luck != 0 for turn in own.turns)


def test_luck_falls_only_where_cards_are_drawn():
    session = opening("assyria", 50)
    found = nomads.review(session.record(), 0, **QUICK)
    ends = [turn.step for turn in found.turns[1:]] + [len(session.moves)]
    for turn, end in zip(found.turns, ends, strict=True):
        drew = any(move.text.startswith("draw") for move in session.moves[turn.step : end])
        assert (turn.luck != 0) == drew
    played = [move for position, move in session.steps() if position.player == 0]
    assert [move for turn in found.turns for move in turn.moves] == played


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        (BLUNDER, {}, "say which seat"),
        (BLUNDER, {"seat": 2}, "seat must be a whole number from 0 to 1"),
        (BLUNDER, {"seat": 0, "agent": "greedy"}, "gives no figures"),
        ("game: origin\nseat: 0", {"seat": 1}, "written down by seat 0"),
        ("game: assyria", {"seat": 1}, "makes no move"),
    ],
)
def test_what_cannot_be_reviewed_is_refused(text, arguments, message):
    with pytest.raises(ValueError, match=message):
        nomads.review(parse(text).record(), **arguments)


def test_two_seeds_agree_within_five_points_on_every_turn(shared_file):
    path = shared_file("faults/review_four.txt")
    one, other = (nomads.review(path, 0, seed=seed).turns for seed in (1, 2))
    for first, second in zip(one, other, strict=True):
        for figure in ("cost", "value", "luck"):
            assert getattr(first, figure) == pytest.approx(getattr(second, figure), abs=0.05)


def test_a_cost_is_told_from_its_noise():
    *earlier, blunder = nomads.review(parse(BLUNDER).record(), 0, **QUICK).turns
    assert (blunder.within_noise, blunder.lead) == (False, 1)
    assert any(turn.noise > 0 and turn.within_noise for turn in earlier)


def test_turns_are_filed_under_their_rounds_and_plotted_by_them():
    found = nomads.review(opening("assyria", 90).record(), 0, **QUICK)
    rounds = list(dict.fromkeys(turn.stage for turn in found.turns))
    assert rounds[:2] == ["round 1", "round 2"]
    ticks = found.plot().axes[-1].get_xticklabels()
    assert [f"round {tick.get_text()}" for tick in ticks] == rounds
