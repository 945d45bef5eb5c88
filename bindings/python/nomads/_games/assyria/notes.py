"""The comments of a position file, by key."""

NOTES = {
    "top": """\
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
}
