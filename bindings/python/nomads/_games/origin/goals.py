"""How far a seat has come towards an objective, as games/origin/goals.h counts it."""

from collections import Counter
from collections.abc import Iterator

from nomads._games.origin.cards import straits_of
from nomads._model.state import Table


def progress(box: Table, table: Table, seat: int, name: str) -> tuple[int, int] | None:
    """What the seat has and what it needs, or None if the card is no objective."""
    for card in box["objective_cards"]:
        if card["name"] == name:
            return min(_count(box, table, seat, card), card["count"]), card["count"]
    return None


def _count(box: Table, table: Table, seat: int, card: Table) -> int:
    pawns = {name: at["pawn"] for name, at in table["pawns"].items() if at["owner"] == seat}
    regions = [region for region in box["regions"] if region["name"] in pawns]
    continents = {region["name"]: region["continent"] for region in regions}
    skins = Counter(white=0, black=0, tan=0)
    skins.update(pawn[:-2] for pawn in pawns.values())
    links = [(a, b) for a, b in box["borders"] + box["straits"] if a in pawns and b in pawns]
    match goal := card["goal"]:
        case "colour" | "continent":
            return sum(region[goal] == card["of"] for region in regions)
        case "height" | "strength":
            grades = [pawn[-2 if goal == "height" else -1] for pawn in pawns.values()]
            return grades.count(str(card["of"]))
        case "each_pawn_colour":
            return min(skins.values())
        case "one_pawn_colour":
            return max(skins.values())
        case "straits":
            return len(straits_of(table, seat))
        case "tile_level":
            return max((int(tile[0]) for tile in table["tribes"][seat]["tiles"]), default=0)
        case "continents":
            return len(set(continents.values()))
        case "group_within_continent":
            inland = [(a, b) for a, b in links if continents[a] == continents[b]]
            return max(map(len, _groups(set(pawns), inland)), default=0)
    # A group inside one continent stays a village short, however large it is.
    sizes = (
        len(group)
        if len({continents[name] for name in group}) > 1
        else min(len(group), card["count"] - 1)
        for group in _groups(set(pawns), links)
    )
    return int(max(sizes, default=0))


def _groups(villages: set[str], links: list[tuple[str, str]]) -> Iterator[set[str]]:
    group_of = {village: {village} for village in villages}
    for a, b in links:
        joined = group_of[a] | group_of[b]
        group_of |= dict.fromkeys(joined, joined)
    return iter(group_of.values())
