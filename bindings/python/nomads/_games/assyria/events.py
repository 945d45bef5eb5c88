"""What a step of Assyria does. One step may end several turns, the round and the game."""

import functools
from collections.abc import Iterator

from nomads._base.checks import counted
from nomads._games.assyria.words import DIGNITARIES, IN_A_TURN, OFFERINGS, REIGNS
from nomads._games.events import Event, scored
from nomads._model.game import Game
from nomads._model.state import Table

_MOST_CAMELS = 10
_HUT_POINTS = {"outside": 1, "inside": 2}
_HIGH_POINTS = (0, 1, 4, 8)


def of_step(game: Game, before: Table, move: str, after: Table) -> Iterator[Event]:
    return _Step(game, before, move, after).events()


@functools.lru_cache(maxsize=8)
def _zones(game: Game) -> dict[str, str]:
    return {cell["name"]: cell["zone"] for cell in game.components["hexes"]}


class _Step:
    def __init__(self, game: Game, before: Table, move: str, after: Table) -> None:
        self._game, self._before, self._after, self._zones = game, before, after, _zones(game)
        self._mover, (self._verb, _, self._object) = before["player"], move.partition(" ")
        self._reign = next(n for n, rounds in enumerate(REIGNS) if before["round"] in rounds)
        self._ends_round = after["round"] > before["round"] or after.get("phase") == "over"
        self._floods = self._ends_round and before["round"] == REIGNS[self._reign][-1]

    def events(self) -> Iterator[Event]:
        if self._mover is None:
            return
        yield from self._move()
        was_fed, was_paid = _past_supply_and_income(self._before, False)
        fed, paid = _past_supply_and_income(self._after, self._ends_round)
        for seat in self._after["order"]:
            if seat in fed and seat not in was_fed:
                yield from self._hunger(seat)
            if seat in paid and seat not in was_paid:
                yield from self._income(seat)
        if self._floods:
            yield from self._flood()
        if self._after.get("phase") == "over":
            yield from self._final_bonus()

    def _move(self) -> Iterator[Event]:
        seat = self._mover
        if self._verb == "well":
            yield from scored(seat, 6 - self._reign, "wells", f"the well at {self._object}")
        elif self._verb == "column":
            column = (row[int(self._object) - 1 :][:1] for row in self._before["market"])
            if cards := [card for place in column for card in place]:
                yield Event(seat, f"takes {' and '.join(cards)}")
        elif self._before.get("phase") == "spend":
            left = self._after["camels"][seat] - self._floods * self._seated("low").count(seat)
            yield Event(seat, f"keeps {counted(left, 'camel')}", part="camels")

    def _huts(self, seat: int) -> list[str]:
        """Once the move is made, and before any is lost."""
        huts = set(self._before["tribes"][seat]["huts"])
        if seat == self._mover and self._verb in ("hut", "ziggurat"):
            huts ^= {self._object}
        return sorted(huts)

    def _flooded(self, seat: int) -> list[str]:
        on_rivers = (hut for hut in self._huts(seat) if self._zones[hut] not in _HUT_POINTS)
        return list(on_rivers) if self._floods else []

    def _kept(self, seat: int) -> list[str]:
        return [*self._after["tribes"][seat]["huts"], *self._flooded(seat)]

    def _hunger(self, seat: int) -> Iterator[Event]:
        huts = self._huts(seat)
        if starved := [hut for hut in huts if hut not in self._kept(seat)]:
            share = f"{len(starved)} of {counted(len(huts), 'hut')}"
            yield _loss(seat, f"starves {share}", starved)
        elif huts:
            yield Event(seat, "feeds every hut")

    def _income(self, seat: int) -> Iterator[Event]:
        zones = [self._zones[hut] for hut in self._kept(seat)]
        yield from scored(seat, sum(_HUT_POINTS.get(zone, 0) for zone in zones), "huts")
        yield from scored(seat, sum(self._after["tribes"][seat]["ziggurats"].values()), "ziggurats")
        if rivers := [zone for zone in zones if zone not in _HUT_POINTS]:
            earned = 2 * len(rivers) + len(set(rivers))
            taken = min(earned, _MOST_CAMELS - self._before["camels"][seat])
            wasted = f", with no room for {earned - taken} more" * (taken < earned)
            yield Event(seat, f"takes {counted(taken, 'camel')}{wasted}")

    def _seated(self, dignitary: str) -> list[int]:
        joins = (self._verb, self._object) == ("dignitary", dignitary)
        return [*self._before["dignitaries"][dignitary], *[self._mover] * joins]

    def _influence_prizes(self) -> dict[int, int]:
        court = zip((3, 2, 1), map(self._seated, DIGNITARIES), strict=True)
        chairs = [(seat, weight) for weight, seats in court for seat in seats]
        weights: dict[int, list[int]] = {}  # by each seat's best chair, which settles a last tie
        for seat, weight in chairs:
            weights.setdefault(seat, []).append(weight)
        ranked = sorted(weights, key=lambda seat: (-sum(weights[seat]), -len(weights[seat])))
        cards = sorted(self._before["expansion"], reverse=True)
        published = self._game.options["influence"] == "published"
        if published and self._game.players == 4 and self._reign > 0:
            cards.insert(0, 4)
        skipped = int(published and self._game.players == 2)
        return {seat: sum(cards[rank and rank + skipped :]) for rank, seat in enumerate(ranked)}

    def _flood(self) -> Iterator[Event]:
        yield Event(None, "a flood ends the reign")
        prizes = self._influence_prizes()
        for seat, tribe in enumerate(self._after["tribes"]):
            if flooded := self._flooded(seat):
                yield _loss(seat, f"loses {counted(len(flooded), 'hut')} to the flood", flooded)
            yield from scored(seat, prizes.get(seat, 0), "influence")
            yield from scored(
                seat, _HIGH_POINTS[self._seated("high").count(seat)], "the high dignitary"
            )
            offered = int(self._object) if (self._verb, self._mover) == ("offer", seat) else 0
            factor = OFFERINGS[self._before["tribes"][seat]["offering"] + offered]
            yield from scored(seat, factor * len(tribe["ziggurats"]), "offerings")
            if seat in self._seated("middle"):
                yield Event(seat, "has a plow from the middle dignitary")
            if camels := self._seated("low").count(seat):
                yield Event(seat, f"takes {counted(camels, 'camel')} from the low dignitary")

    def _final_bonus(self) -> Iterator[Event]:
        by_levels = self._game.options["final_bonus"] == "levels"
        for seat, tribe in enumerate(self._after["tribes"]):
            bonus = sum(tribe["ziggurats"].values()) if by_levels else len(tribe["ziggurats"])
            yield from scored(seat, bonus, "final bonus", "ziggurats at the end")
            yield from scored(seat, int("plow" in tribe["hand"]), "final bonus", "the plow")
            yield from scored(seat, self._after["camels"][seat] // 2, "final bonus", "camels left")


def _past_supply_and_income(table: Table, round_is_over: bool) -> tuple[list[int], list[int]]:
    """The seats that have fed their huts in this round, and those that have had their income."""
    phase, order = table.get("phase"), table["order"]
    if phase not in IN_A_TURN:
        return (order, order) if round_is_over or phase == "spend" else ([], [])
    place = order.index(table["player"])
    return order[: place + (phase == "wells")], order[:place]


def _loss(seat: int, words: str, huts: list[str]) -> Event:
    return Event(seat, f"{words} ({' '.join(huts)})", lost=tuple(f"place {hut}" for hut in huts))
