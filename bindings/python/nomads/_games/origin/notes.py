"""The comments of a position file, by key."""

NOTES = {
    "top": """\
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
}
