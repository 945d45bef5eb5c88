"""The comments of a position file: by game, then by key. The game "" stands for all of them."""

_TOP = """\
A position in {game}. Change it to match your table, then:
  nomads show FILE    to check it
  nomads best FILE    for advice
Seats count from 0. Empty lists may be left out."""

NOTES = {
    "": {
        "top": "A position for nomads. Seats count from 0.",
        "end": "Moves made since may follow here, one a line, as in a record.",
        "seat": "who sees the table",
        "player": "the seat to move",
    },
    "connect_four": {
        "top": _TOP.format(game="Connect Four"),
        "board": "Rows from the top. Seat 0 plays x, and moves first.",
    },
    "assyria": {
        "top": _TOP.format(game="Assyria")
        + """
Cards are grape, palm, salt, barley or date with a size (grape2), wild and plow.
The position is taken to be in a harvest. Later in a round, add phase = "expand" before a
seat places its huts, or phase = "spend" before it spends camels.""",
        "influence": "or simple",
        "round": "1 to 8",
        "order": "the seats in turn order",
        "expansion": "the cards turned in this reign, oldest first",
        "market": 'Two rows, from the left. In a harvest, a column that was taken is "-".',
        "wells": 'Each is named by its three hexes, like "b1-c1-c2".',
        "discard": "Optional. Cards that are listed nowhere are in the deck.",
        "expansion_deck": "Optional: the expansion cards not yet turned.",
        "scores": "by seat",
        "camels": "by seat",
        "phase": "harvest, expand, supply, feed, wells or spend",
        "columns": "the columns taken so far, in turn order",
        "to_place": "huts still to be placed",
        "hungry": "huts not yet fed",
        "raised": "ziggurats that gained a level this round",
        "offered": "camels offered this round",
        "bought": "a market card was bought this round",
        "dignitaries": "Whose huts sit with each dignitary, from the first chair on.",
        "tribes": "One for each seat.",
        "tribes.ziggurats": "hex = levels",
        "tribes.hand": "with the plow, if it is held",
        "tribes.offering": "0 to 7",
    },
    "origin": {
        "top": _TOP.format(game="Origin")
        + """
The position is taken to be at the start of a turn. The built-in map, tiles and cards are a
reconstruction; components = "FILE" loads others.""",
        "evolve_from": "or own",
        "fingerprint": "Optional: it ties this file to its components.",
        "spent": "Yellow cards that have been played.",
        "turn": "Optional: the turn's number, counting every seat's.",
        "turns_left": "once the end is triggered, counting this turn",
        "scores": "Optional: if given, they are checked against the pieces.",
        "region": "where the pawn arrived this turn",
        "played": "the colours of the cards played this turn",
        "in_force": "the yellow card played this turn",
        "drawn": "the cards to keep one of",
        "pawns": 'region = "pawn owner". tan21 has height 2 and strength 1, and p0 is seat 0.',
        "display": "The tiles in each area. Those listed nowhere are in the bag.",
        "tokens": "The hunting tokens that are still on the map, with their points.",
        "straits": "The points of each. One that is taken is written { points = 4, owner = 0 }.",
        "tribes": 'One for each seat. An unseen card is "?yellow", "?orange" or "?purple".',
        "tribes.permanents": "orange cards played",
        "tribes.objectives": "purple cards played",
        "tribes.hunted": "the points of each token taken",
        "memory": "Optional: cards that a seat knows an opponent cannot hold.",
    },
}
