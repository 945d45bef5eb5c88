"""Games that other programs refereed, replayed step by step."""

import pytest

import nomads

pytestmark = [
    pytest.mark.parametrize("name", ["assyria", "origin"]),
    pytest.mark.filterwarnings("ignore:with evolve_from=own"),
]


def game_of(record):
    return nomads.game(record["game"], players=record["players"], **record.get("options", {}))


def replay(record):
    """Yields each step with the state before it."""
    state = game_of(record).new_state()
    for step in record["steps"]:
        yield step, state
        state.play(step["move"])
    assert (state.is_over, state.scores) == (True, record["scores"])


def assert_step_agrees(step, state):
    assert state.player == step.get("player")
    if "odds" in step:
        total = sum(step["odds"].values())
        assert {str(move): round(p * total, 6) for move, p in state.chances().items()} == step[
            "odds"
        ]
    else:
        assert sorted(map(str, state.legal_moves())) == step["legal"]
        assert state.scores == step["scores"]


def test_legal_moves_odds_and_scores_agree_at_every_step(name, recorded_games):
    assert len(recorded_games(name)) > 100
    for record in recorded_games(name):
        for step, state in replay(record):
            assert_step_agrees(step, state)


def test_tables_are_the_recorded_ones_and_fix_the_position(name, recorded_games):
    tables = 0
    for record in recorded_games(name):
        for step, state in replay(record):
            if "table" in step:
                tables += 1
                table = step["table"] | {
                    k: step[k] for k in ("player", "scores", "camels") if k in step
                }
                read = state.game.from_table(table)
                assert_step_agrees(step, read)
                assert trimmed(state.table(), table) == trimmed(read.table(), table) == table
    assert tables > 100


def trimmed(ours, theirs):
    """Our table without the further keys that the recorded one does not have."""
    plain = {key: value for key, value in ours.items() if key in theirs}
    plain["tribes"] = [
        {key: tribe[key] for key in recorded}
        for tribe, recorded in zip(plain["tribes"], theirs["tribes"], strict=True)
    ]
    return plain


def as_seen(step, seat):
    return step["move"] if step.get("seen_by", seat) == seat else f"{step['move'].split()[0]} ?"


def test_a_seat_that_follows_what_it_saw_has_its_view_of_the_game(name, recorded_games):
    for record in recorded_games(name)[::3]:
        start = game_of(record).new_state()
        views = [start.view(seat) for seat in range(record["players"])]
        for step, state in replay(record):
            for seat, view in enumerate(views):
                assert view == state.view(seat)
                assert str(state.observed(step["move"], seat)) == as_seen(step, seat)
                view.play(as_seen(step, seat))


def test_a_record_with_unseen_cards_loads_as_that_seats_view(name, recorded_games, tmp_path):
    path = tmp_path / "game.txt"
    for record in recorded_games(name)[::10]:
        steps = record["steps"][: 2 * len(record["steps"]) // 3]
        state = game_of(record).new_state()
        for step in steps:
            state.play(step["move"])
        header = {"game": name, "players": record["players"], **record.get("options", {})}
        for seat in range(record["players"]):
            lines = [f"{key}: {value}" for key, value in (header | {"seat": seat}).items()]
            path.write_text("\n".join(lines + [as_seen(step, seat) for step in steps]))
            assert nomads.load(path) == state.view(seat)
