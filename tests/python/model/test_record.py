"""Records that begin from a position, and records as one seat saw them."""

import pytest

import nomads


@pytest.mark.parametrize("name", ["connect_four", "assyria", "origin"])
def test_a_record_from_a_position_reads_back_for_the_referee_and_for_a_seat(
    name, midgame, tmp_path
):
    start = midgame(name)
    whole = nomads.match(start.game, ["greedy"], 1, seed=1, starts=[start]).records[0]
    whole.replay(0).play(whole.moves[0])
    assert whole.replay(0) == start
    for record in whole, whole.seen_by(1):
        (tmp_path / "game.txt").write_text(str(record))
        assert nomads.load(tmp_path / "game.txt") == record.replay()


def test_a_seat_sees_its_own_view_at_every_step_and_no_more():
    record = nomads.match("origin", ["greedy"], 1, players=3, seed=1).records[0]
    seen = record.seen_by(2)
    assert "deal ?" in str(seen)
    assert all(seen.replay(n) == record.replay(n).view(2) for n in range(0, len(record.moves), 7))
    assert seen.seen_by(2) == seen
    with pytest.raises(ValueError, match="does not say what seat 0 knew"):
        seen.seen_by(0)
    with pytest.raises(ValueError, match="seat must be a whole number from 0 to 2"):
        record.seen_by(3)


def test_a_seats_record_keeps_no_secret_of_its_start(midgame):
    view = midgame("origin").view(0)
    one, other = (nomads.Record(view.game, (), start=view.sample(seed)) for seed in (1, 2))
    assert one != other
    assert one.seen_by(0) == other.seen_by(0) == nomads.Record(view.game, (), 0, view)
    with pytest.raises(ValueError, match="cannot start from"):
        nomads.Record(nomads.game("assyria"), (), start=view)


def test_a_record_loads_from_its_text(tmp_path):
    record = nomads.match("origin", ["random"], games=1, seed=1).records[0]
    (tmp_path / "game.txt").write_text(str(record))
    assert nomads.load(tmp_path / "game.txt") == record.replay()
