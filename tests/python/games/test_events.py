"""What the games say that a step does."""

import random
from collections import Counter

import pytest

import nomads
from nomads._advice.log import score_parts
from nomads._formats.session import Session
from nomads._games.kit import events_of, example_path, kit_of
from nomads._games.origin import cards, goals

SUMMARY = {"influence": "simple", "final_bonus": "ziggurats"}


def eager_game(game, seed):
    """Random, but slow to pass, so that wells are dug, huts seated and cards played."""
    session, rng = Session(game.new_state()), random.Random(seed)
    while moves := session.next_moves():
        eager = [move for move in moves if move.text.startswith(("play", "well", "ziggurat"))]
        session.play(rng.choice(eager or moves))
    return session


def assert_points_add_up(session):
    before = session.start.copy()
    for move in session.moves:
        scores = before.scores
        for event in events_of(before, [move]):
            if event.points:
                scores[event.seat] += event.points
        before.play(move)
        assert scores == before.scores, move


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(
    ("name", "options"), [("assyria", {}), ("assyria", SUMMARY), ("origin", {})]
)
def test_the_points_of_each_steps_events_come_to_its_change_of_score(name, options, players):
    for seed in range(3):
        session = eager_game(nomads.game(name, players, **options), seed)
        assert_points_add_up(session.seen_by(0) if seed else session)


@pytest.mark.parametrize("name", ["assyria", "origin"])
def test_the_parts_of_a_score_come_to_it_from_the_start_or_from_a_table(name):
    whole = eager_game(nomads.game(name, 3), 0)
    middle = len(whole.moves) // 2
    for session in (whole, Session(whole.cut(middle).position, whole.moves[middle:])):
        assert [sum(parts.values()) for parts in score_parts(session)] == whole.position.scores


def test_a_turn_tells_of_the_huts_that_starve_and_of_income():
    state = nomads.load(example_path("assyria"))
    turn = "hut e5, hut b2, hut e3, use salt3, use grape1, feed e4, use barley1"
    events = events_of(state, map(state.game.move, turn.split(", ")))
    assert [event.told_to(0) for event in events] == [
        "starves 4 of 9 huts (e1 e2 f2 f4)",
        "gains 3 points for huts",
        "gains 3 points for ziggurats",
        "takes 8 camels",
    ]


def test_the_huts_that_are_said_to_be_lost_are_those_that_leave_the_board():
    session, causes = eager_game(nomads.game("assyria", 3), 1), Counter()
    for before, move in session.steps():
        events, after = events_of(before, [move]), before.copy()
        after.play(move)
        old, new = (
            {hut for tribe in each.table()["tribes"] for hut in tribe["huts"]}
            for each in (before, after)
        )
        verb, _, place = move.text.partition(" ")
        gone = (old ^ {place} if verb in ("hut", "ziggurat") else old) - new
        assert {spot.split()[1] for event in events for spot in event.lost} == gone
        causes.update(event.words.split()[0] for event in events if event.lost)
    assert causes.keys() == {"starves", "loses"}


def test_an_objective_is_shown_as_met_just_when_it_can_be_played(random_states):
    game, met = nomads.game("origin", 3), Counter()
    for state in (state for seed in range(6) for state in random_states(game, seed)):
        table = state.table()
        if state.player is not None and not table.keys() & {"phase", "played"}:
            legal = set(map(str, state.legal_moves()))
            for name in table["tribes"][state.player]["hand"]:
                if progress := goals.progress(cards.box_of(game), table, state.player, name):
                    assert (progress[0] == progress[1]) == (f"play {name}" in legal)
                    met[f"play {name}" in legal] += 1
    assert min(met[True], met[False]) > 20


def test_an_objective_shows_its_progress():
    view = nomads.load(example_path("origin"))
    assert "nation 3/4" in view._repr_svg_()
    assert kit_of("origin")._glossary(view)["nation"].endswith("seat 0 has 3 of 4")
    (event,) = events_of(view, [view.game.move("evolve white33 senegal")])
    assert str(event) == "seat 0 has 4 of 4 for nation"
