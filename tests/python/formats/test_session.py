import random

import pytest

import nomads
from nomads._formats.load import parse
from nomads._formats.session import Session


def played_on(start, steps):
    session, rng = Session(start), random.Random(0)
    for _ in range(steps):
        session.play(rng.choice(session.position._next_moves()))
    return session


@pytest.mark.parametrize("name", ["assyria", "origin"])
def test_text_reads_back_from_the_start_and_from_a_position(midgame, name):
    for start in (nomads.game(name, 3).new_state(), midgame(name)):
        whole = played_on(start, 60)
        for session in (whole, whole.seen_by(1)):
            read = parse(session.text())
            assert (read.start, read.moves) == (session.start, session.moves)


def test_a_seats_record_hides_the_others_cards_and_loads_as_its_view():
    whole = played_on(nomads.game("origin", 3).new_state(), 200)
    text = whole.seen_by(2).text()
    assert "deal ?" in text
    assert "keep ?" in text
    assert parse(text).position == whole.position.view(2)
    with pytest.raises(ValueError, match="written down by seat 2"):
        parse(text).seen_by(0)


def test_an_illegal_move_and_a_cut_leave_the_earlier_position():
    session = Session(nomads.game("connect_four").new_state(), ["4"])
    before = session.position.copy()
    with pytest.raises(ValueError, match="no column 9"):
        session.play("9")
    assert session.position == before
    session.play("5")
    assert session.cut(1).position == before
    assert session.cut(1).leads_to(session) and not session.leads_to(session.cut(1))
