"""Files as a person at a real table writes them: with gaps, mistakes and names."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import nomads
from nomads._advice.adviser import Adviser
from nomads._formats.load import parse
from nomads._formats.position_file import blank_text
from nomads._formats.session import Session
from nomads._games.assyria.words import cards_out_of_sight
from nomads._games.kit import example_path
from nomads._games.pictures import Picture, text_board
from nomads._games.seats import Seats

SAMPLES = Path(__file__).parents[2] / "samples"
PILES = ("discard", "expansion_deck")


def edited(name, *changes, without=()):
    text = example_path(f"{name}.toml").read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    return re.sub(rf"(?m)^({'|'.join(without)}) = .*", "", text)


def test_every_recorded_game_is_followed_from_every_round_without_its_piles(recorded_games):
    revised = 0
    for record in recorded_games("assyria"):
        game, steps = nomads.game("assyria", record["players"]), record["steps"]
        for first, step in ((n, step) for n, step in enumerate(steps) if "table" in step):
            table = {key: value for key, value in step["table"].items() if key not in PILES}
            facts = {key: step[key] for key in ("player", "scores", "camels")}
            session = Session.from_table(game, table | facts)
            for later in steps[first:]:
                session.play(later["move"])
            assert session.position.scores == record["scores"]
            revised += session.start != session.given
    assert revised > 100


def test_a_guessed_pile_offers_each_card_that_comes_up_and_stays_a_guess(shared_file):
    whole = parse(shared_file("faults/guessed_piles.json").read_text())
    session = whole.cut(0)
    for move in whole.moves:
        assert move in session.next_moves()
        session.play(move)
    again = parse(session.text())
    assert (again.position, again.guessed) == (whole.position, set(PILES))


def test_advice_searches_a_guessed_deck_of_the_size_that_the_round_implies(recorded_games):
    later = {2: [31, 25], 3: [28, 20, 12, 4], 4: [24, 14, 4, 24, 14]}  # from the first shuffle on
    for record in recorded_games("assyria")[::10]:
        game = nomads.game("assyria", record["players"])
        adviser, state = Adviser(game, guessed=PILES), game.new_state()
        for number, step in enumerate(record["steps"]):
            state.play(step["move"])
            if number % 7 or (table := state.table())["round"] == 1:
                continue
            guess = adviser.likeliest(game.from_table(table | {"discard": []}).view(0)).table()
            assert game.from_table(guess | {"discard": table["discard"]}) == state.view(0)
            if table["round"] <= 8 - len(sizes := later[game.players]):
                assert len(guess["discard"]) == len(table["discard"])
            elif state.player is not None:
                surplus = cards_out_of_sight(table).total() - sizes[table["round"] - 9]
                assert len(guess["discard"]) == max(0, surplus)


@pytest.mark.parametrize(("agent", "is_refilled"), [("mcts", True), ("uct", False)])
def test_the_refilled_deck_is_for_the_search_alone(agent, is_refilled):
    session = parse(edited("assyria", without=PILES))
    view = session.position.view(0)
    guessing, plain = (
        Adviser(view.game, agent, simulations=200, threads=1, seed=1, guessed=guessed)
        for guessed in (session.guessed, ())
    )
    searched, (advice, _) = guessing.likeliest(view), next(guessing.advise(view))
    assert len(searched.table()["discard"]) == 15 * is_refilled
    assert advice.result.view == view
    assert advice.turns == next(plain.advise(searched))[0].turns


def test_a_positions_json_has_its_guessed_piles_and_they_stay_guesses(run_nomads):
    shown = run_nomads("show", "-", "--json", stdin=edited("assyria", without=PILES)).stdout
    assert json.loads(shown).keys() >= set(PILES)
    assert parse(shown).guessed == set(PILES)
    for wrong in ("discard", ["market"], [["discard"]]):
        with pytest.raises(ValueError, match="guessed: expected a list of discard or"):
            parse(json.dumps(json.loads(shown) | {"guessed": wrong}))


def test_a_guess_does_not_yield_to_a_card_that_is_in_sight():
    session = parse(edited("assyria", without=PILES))
    while session.position.table().get("phase") != "sow":
        moves = [move for move in session.next_moves() if "palm3" not in move.text]
        session.play((moves or session.next_moves())[0])
    held = [card for tribe in session.position.table()["tribes"] for card in tribe["hand"]]
    for _ in range(2 - held.count("palm3")):
        session.play("draw palm3")
    with pytest.raises(ValueError, match="not legal"):
        session.play("draw palm3")


@pytest.mark.parametrize(
    ("name", "key", "note"),
    [
        ("assyria", "to_place", "seat 0 is taken to have all 3 huts to place"),
        ("assyria", "scores", "nobody is taken to have points"),
        ("assyria", "discard", "the food deck is a guess"),
        ("assyria", "expansion_deck", "that deck is a guess"),
        ("origin", "turn", "this is taken to be turn"),
    ],
)
def test_what_was_assumed_is_a_warning(tmp_path, name, key, note):
    assert parse(edited(name)).notes == []
    (path := tmp_path / "table.toml").write_text(edited(name, without=[key]))
    with pytest.warns(UserWarning, match=f"table.toml: {key} is left out, so {note}"):
        nomads.load(path)


def test_a_rivals_cards_are_not_dropped_silently():
    text = edited("origin", ('"?yellow", "?yellow"', '"raid", "mutation"'))
    assert parse(text).notes == [
        "the table names 2 cards that seat 0 cannot see, taken here as unknown"
    ]


@pytest.mark.parametrize(
    ("name", "changes", "fields"),
    [
        (
            "assyria",
            [
                ('"c2-d1-d2"', '"c2-d1-d9"'),
                ('["barley2"', '["barly2"'),
                ("[52, 30]", "[52, -1]"),
                ("[1, 0] ", "[11, 0] "),
                ("high = [1]", "high = [2]"),
                ('"f4"]', '"f4", "z9"]'),
                ('"palm1", "salt3"', '"palm7", "salt3"'),
                ("b5 = 2", "b5 = 4"),
                ("offering = 0\n", "offering = 9\n"),
            ],
            "wells discard scores camels high huts hand ziggurats offering",
        ),
        (
            "origin",
            [
                ("black12 p0", "black14 p0"),
                ("cape =", "capo ="),
                ('"1b", "2b"', '"1z", "2b"'),
                ("sunda = 3", "sunda = 77"),
                ('"long-march"', '"longmarsh"'),
                ('"1c", "1e"', '"1c", "1c", "1e"'),
            ],
            "arabia capo yellow sunda hand tiles",
        ),
    ],
)
def test_every_mistake_is_told_at_once_with_its_line(name, changes, fields):
    with pytest.raises(ValueError) as caught:
        parse(edited(name, *changes), "f")
    faults = caught.value.faults
    assert str(caught.value).splitlines() == list(map(str, faults))
    assert all(str(fault).startswith(f"f:{fault.line}: ") for fault in faults)
    assert set(fields.split()) <= {
        word for fault in faults for word in re.findall(r"\w+", fault.field)
    }


def test_several_broken_rules_are_told_at_once():
    with pytest.raises(ValueError) as caught:
        parse(edited("assyria", ('"c2", "d2", "d4"]', '"c2", "d2", "d4", "e1", "e2"]')))
    assert [fault.reason.split(",")[0] for fault in caught.value.faults] == [
        "e1 is taken",
        "e2 is taken",
    ]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("assyria", '"grape2", "grape3"', '"2 grapes", "3 Grapes"'),
        (
            "assyria",
            '["barley1", "grape1", "palm1", "salt3"]',
            "1 barley, 1 grape, 1 palm, 3 salts",
        ),
        ("assyria", '["barley1", "grape1", "palm1", "salt3"]', "1 barley 1 grape 1 palm 3 salts"),
        ("assyria", "{ b5 = 2, c4 = 2 }", "b5 2, c4 2"),
        ("assyria", "{ b5 = 2, c4 = 2 }", "b5 2 c4 2"),
        ("assyria", "{ b5 = 2, c4 = 2 }", '["b5: 2", "c4", 2]'),
        ("origin", "white21 p1", "W21 p1"),
        ("origin", '"black12 p0"', '{ pawn = "B12", owner = 0 }'),
    ],
)
def test_pieces_are_read_as_people_say_them_and_pictures_show_them(name, old, new):
    assert parse(edited(name, (old, new))).position == parse(edited(name)).position


def test_moves_are_read_in_those_words_too():
    assert nomads.game("assyria").move("draw 2 grapes").text == "draw grape2"
    assert nomads.game("origin").move("evolve W21 sahel").text == "evolve white21 sahel"


def test_a_market_after_the_harvest_asks_for_a_phase():
    with pytest.raises(ValueError, match=r"phase: it is missing.*add a phase"):
        parse(edited("assyria", without=["phase", "to_place"]))


@pytest.mark.parametrize(("name", "values"), [("assyria", []), ("origin", ['congo = "white11"'])])
def test_an_empty_template_invents_nothing(name, values):
    body = blank_text(nomads.game(name, 3), None).partition("# colours")[2]
    entries = re.findall(r"(?m)^\w+ = [^#\n]*[^#\s]", body)
    assert [entry for entry in entries if re.search(r"= .*\w", entry)] == values


@pytest.mark.parametrize("name", ["assyria", "assyria.toml"])
def test_names_and_colours_are_saved_and_stay_text(name):
    session = parse(example_path(name).read_text())
    session.seats = Seats.of(2, ['<b>"Zoë" & #1', "Seat 0\x1b[2J"], ["Pink", "gray"])
    assert parse(session.text()).seats == session.seats
    assert session.seats.colours == ("pink", "grey")
    picture = ElementTree.fromstring(Picture(session.position, session.seats).svg())
    assert '<b>"Zoë" & #1 to place 3 huts' in picture.itertext()
    board = text_board(session.position, session.seats)
    assert '> <b>"Zoë" & #1: 52 points' in board and "  Seat 0\ufffd[2J: 30 points" in board


@pytest.mark.parametrize("line", ["names: Anna, Bo", "names: Anna Bo", "Names = 'Anna, Bo'"])
def test_names_are_read_as_typed(line):
    assert parse(f"game: connect_four\n{line}\n4").seats.names == ("Anna", "Bo")


@pytest.mark.parametrize("title", ["Names: Anna and Bo", "Colours: Anna red, Bo blue"])
def test_a_title_about_the_players_is_still_a_title(title):
    assert parse(f"{title}\ngame: connect_four\n4").seats == Seats()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("names: Anna", "f:2: names: expected one for each of the 2 seats"),
        ("names: [[1], 2]", "f:2: names: expected one for each"),
        (f"names: {'A' * 31}, Bo", "at most 30 characters"),
        ("colours: red, bleu", "f:2: colours: .*did you mean blue"),
        ("colors: red, red", "two seats are red"),
    ],
)
def test_bad_names_and_colours_are_refused(line, message):
    with pytest.raises(ValueError, match=message):
        parse(f"game: connect_four\n{line}", "f")


@pytest.mark.parametrize("name", ["record-2-connect_four.txt", "position-2-assyria.toml"])
def test_the_samples_with_names(name):
    assert parse((SAMPLES / name).read_text("utf-8")).seats == Seats(
        ("Zoë", "Bo"), ("yellow", "red")
    )


def test_advice_says_what_it_guessed(run_nomads):
    text = edited("assyria", without=PILES)
    done = run_nomads("best", "--json", "--simulations=50", stdin=text)
    notes = json.loads(done.stdout)["assumed"]
    assert len(notes) == 2 and done.stderr == "".join(f"note: {note}\n" for note in notes)
