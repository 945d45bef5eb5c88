"""The SVG pictures and the text boards."""

import copy
import dataclasses
import itertools
import re
from xml.etree import ElementTree

import pytest

import nomads
from nomads._advice.advice import after
from nomads._games.drawing.canvas import Canvas, width_of
from nomads._games.drawing.pieces import MARGIN, TOP, seat_bar
from nomads._games.kit import example_path, kit_of
from nomads._games.origin import cards, regions
from nomads._games.pictures import status, svg, text_board
from nomads._games.seats import Seats

NOT_ON_THE_BOARD = {"pass"}


def texts(node):
    return [text.text for text in node.findall(".//{*}text")]


def drawn(position, advice=None):
    return ElementTree.fromstring(svg(position, advice and advice._advised()))


def spots(picture):
    return {node.get("data-spot"): node for node in picture.findall(".//*[@data-spot]")}


def components(**changes):
    return copy.deepcopy(nomads.game("origin")._facts.components) | changes


def advising(state, *turn):
    """Advice with this turn, whatever the search would choose."""
    result = nomads.search(state, simulations=2, seed=1)
    best = dataclasses.replace(
        result.moves[0], turn=tuple(map(state.game.move, turn)), value=0.625, lead=-1.5
    )
    return dataclasses.replace(result, moves=(best,))


@pytest.mark.parametrize(
    ("name", "players"),
    [("assyria", 2), ("assyria", 4), ("origin", 3), ("origin", 4), ("connect_four", 2)],
)
def test_every_kind_of_step_is_drawn_with_its_moves(name, players, random_states):
    kinds = {}
    for state in random_states(nomads.game(name, players)):
        verbs = frozenset(move.text.split()[0] for move in state.legal_moves())
        kinds[state.table().get("phase"), verbs] = state
    for state in kinds.values():
        view = state.view(state.player or 0)
        picture, board = drawn(view), text_board(view)
        assert status(state) in texts(picture)
        assert board.endswith(f"{status(state)}.")
        assert board.isascii() and max(map(len, board.split("\n"))) <= 80
        paths = [kit_of(name).spots(view, move.text) for move in view.legal_moves()]
        assert set(itertools.chain(*paths)) - spots(picture).keys() <= NOT_ON_THE_BOARD
        assert len(set(map(frozenset, paths))) == len(paths), "clicks must tell the moves apart"


def test_assyrias_pieces_stand_on_their_hexes_with_their_seats_number(midgame):
    state = midgame("assyria", 3)
    places, board = spots(drawn(state)), text_board(state)
    for cell in state.game._facts.components["hexes"]:
        owners = [
            str(seat)
            for seat, tribe in enumerate(state.table()["tribes"])
            if cell["name"] in [*tribe["huts"], *tribe["ziggurats"]]
        ]
        assert texts(places[f"place {cell['name']}"]) == [cell["name"], *owners, cell["food"]]
    tribe = state.table()["tribes"][2]
    assert board.count("[2]") == len(tribe["huts"]) + len(tribe["ziggurats"])


def test_origins_pawns_stand_in_their_regions(midgame):
    state = midgame("origin", 3)
    places, board = spots(drawn(state)), text_board(state)
    for region, standing in state.table()["pawns"].items():
        pawn, owner = standing["pawn"], standing["owner"]
        village = [] if owner is None else [str(owner)]
        pieces = [*village, pawn[0].upper() + pawn[-2:]]
        assert texts(places[f"place {region}"])[2 : 2 + len(pieces)] == pieces
        assert re.search(rf"{region}:. +{pawn} +{'neutral' if owner is None else 'seat'}", board)


def test_deck_sizes_agree_with_the_odds_of_a_draw(random_states):
    game = nomads.game("origin", 3)
    draws = [s for s in random_states(game) if s.player is None and "deck" in s.table()]
    assert draws
    for state in draws:
        sizes = cards.deck_sizes(game._facts.components, state.view(1).table())
        assert sizes[state.table()["deck"]] == sum(state._native.chances().values())


def test_a_views_picture_is_the_same_whatever_the_others_hold(midgame):
    view = midgame("origin", 3).view(0)
    one, other = view.sample(seed=1), view.sample(seed=2)
    for draw in (svg, text_board):
        assert draw(one) != draw(other)
        assert draw(one.view(0)) == draw(other.view(0)) == draw(view)


def test_advice_is_listed_and_numbered_in_order():
    state = nomads.load(example_path("assyria"))
    picture = drawn(state, advising(state, "hut e5", "hut b2", "hut e3"))
    assert texts(picture.find(".//*[@class='advice']")) == [
        "Best turn: 62% to win, lead -1.5",
        "2 simulations",
        *["1", "hut e5", "2", "hut b2", "3", "hut e3"],
        *["1", "2", "3"],
    ]


def test_the_huts_that_an_advised_turn_starves_are_crossed_out_and_named():
    state = nomads.load(example_path("assyria"))
    turn = "hut e5, hut b2, hut e3, use salt3, use grape1, feed e4, use barley1"
    picture = drawn(state, advising(state, *turn.split(", ")))
    crossed = [node.get("transform") for node in picture.findall(".//*[@class='lost']")]
    assert crossed == [
        spots(picture)[f"place {hut}"].get("transform") for hut in ["e1", "e2", "f2", "f4"]
    ]
    assert "starves 4 of 9 huts (e1 e2 f2 f4)" in " ".join(texts(picture))


def test_a_well_is_marked_between_huts_that_the_turn_has_yet_to_place():
    table = nomads.load(example_path("assyria")).table()
    table["tribes"][0] |= {"huts": [], "hand": ["plow", "wild", "salt3"]}
    state = nomads.game("assyria").from_table(table | {"discard": []})
    turn = ["hut a2", "hut b2", "hut a3"]
    while (ahead := after(state, turn)).table()["phase"] != "wells":
        turn.append(ahead.legal_moves()[0].text)
    picture = drawn(state, advising(state, *turn, "well a2-a3-b2"))
    badges = {texts(node)[-1]: node for node in picture.findall(".//*[@class='badge']")}
    well = spots(drawn(ahead))["well a2-a3-b2"]
    assert badges[str(len(turn) + 1)].get("transform") == well.get("transform")


def test_a_long_name_leaves_room_for_the_score():
    canvas = Canvas(Seats(("Maximiliane Wolfeschlegelstein",)))
    seat_bar(canvas, (0, 0), 240, 0, 128, moves=False)
    *_, name, score, _ = ElementTree.fromstring(canvas.finish(240, 32, "")).findall(".//{*}text")
    wide_bold = 1.2  # the widest of the usual fonts, against the estimate
    name_ends = float(name.get("x")) + wide_bold * width_of(name.text, 14)
    assert name_ends < float(score.get("x")) - wide_bold * width_of("128", 19)


def test_the_tokens_of_straits_lie_over_the_marks():
    view = nomads.load(example_path("origin"))
    marks = drawn(view, advising(view, "evolve white33 senegal")).find(".//*[@class='advice']")
    on_top = [node.findtext("{*}title") for node in marks.findall("{*}g")][-12:]
    assert set(on_top) == {f"strait {name}" for name in view.table()["straits"]}


def test_a_turn_that_is_cut_short_by_a_draw_says_so():
    state = nomads.load(example_path("origin"))
    action = "evolve white33 senegal"
    assert "then draw" in texts(drawn(state, advising(state, action, "cards")))
    assert "then draw" not in texts(drawn(state, advising(state, action)))


def test_a_reward_is_marked_where_the_advised_action_arrives(midgame):
    state = midgame("origin")
    assert kit_of("origin").spots(state, "cards", ["play bow", "migrate congo sahel"]) == [
        "deck orange"
    ]
    assert kit_of("origin").spots(state, "hunt", ["evolve tan11 horn"]) == ["place horn"]


def test_advice_for_another_seat_is_refused(midgame):
    state = midgame("origin")
    with pytest.raises(ValueError, match="moves next"):
        svg(state.view(1 - state.player), nomads.search(state, simulations=2)._advised())
    with pytest.raises(ValueError, match="another position"):
        svg(midgame("origin", seed=1), nomads.search(state, simulations=2)._advised())


def test_only_the_built_in_components_are_called_a_reconstruction():
    own = nomads.game("origin", components=components(name="boxed")).new_state()
    for draw in (svg, text_board):
        assert "are a reconstruction" in draw(nomads.game("origin").new_state())
        assert "reconstruction" not in draw(own)


@pytest.mark.parametrize("places", ["given", "absent", "all the same"])
def test_regions_lie_apart_and_on_the_map(places):
    box = components()
    for region in box["regions"]:
        if places == "absent":
            del region["lon"], region["lat"]
        if places == "all the same":
            region["lon"] = region["lat"] = 0
    game = nomads.game("origin", components=box)
    middles = regions.middles_of(game._facts.components)
    for (x, y), (other_x, other_y) in itertools.combinations(middles.values(), 2):
        assert abs(x - other_x) > 72 or abs(y - other_y) > 44
    for x, y in middles.values():
        assert 0 < x - MARGIN < regions.WIDTH and 0 < y - TOP < regions.HEIGHT
    assert {f"place {name}" for name in middles} <= spots(drawn(game.new_state())).keys()


def test_a_name_from_a_file_stays_text():
    name = '<script>"&</script>'
    state = nomads.game("origin", components=components(name=name)).new_state()
    assert f"Components: {name}" in texts(drawn(state))
    assert not drawn(state).findall(".//{*}script")


def test_an_unknown_game_is_listed_as_plain_text(monkeypatch):
    monkeypatch.setattr(nomads.Game, "name", "nim")
    monkeypatch.setattr(nomads.State, "table", lambda _: {"heaps": [3, 4], "<b>\x1b": "x"})
    state = nomads.game("connect_four").new_state()
    assert text_board(state) == 'Nim\n\nheaps: [3, 4]\n<b>\ufffd: "x"\n\nSeat 0 to move.'
    assert '<b>\ufffd: "x"' in texts(drawn(state))
