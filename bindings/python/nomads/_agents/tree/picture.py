"""The busiest part of a snapshot, drawn as an outline."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field

from nomads._agents.tree.snapshot import Choice, Snapshot
from nomads._games.drawing.canvas import FAINT, RULE, Canvas, shortened

ROWS = 32

_TOP, _ROW, _MARGIN, _INDENT = 66, 22, 20, 18
_BAR, _BAR_COLOUR = 120, "#7d9bb8"
_COLUMNS = {"seat": 30, "visits": 225, "wins": 280, "prior": 335}  # right edges, after the moves


@dataclass
class _Row:
    choice: Choice
    player: int
    level: int
    note: str = ""
    below: list[_Row] = field(default_factory=list)


def _busiest(snapshot: Snapshot, root: int, depth: float, min_visits: int) -> list[_Row]:
    top: list[_Row] = []
    opened = {root}
    queue: list[tuple[float, int, int, _Row, list[_Row]]] = []

    def offer(node: int, level: int, rows: list[_Row]) -> None:
        for rank, choice in enumerate(snapshot.choices(node) if level < depth else []):
            row = _Row(choice, snapshot.player(node), level)
            # A move's visits count for less lower down its list, or one list would fill the page.
            weight = float("inf") if level == rank == 0 else (choice.visits + 1) / (rank + 1)
            if choice.visits >= min_visits:
                heapq.heappush(queue, (-weight, choice.number, id(row), row, rows))

    offer(root, 0, top)
    for _ in range(ROWS):
        if queue:
            *_, row, rows = heapq.heappop(queue)
            rows.append(row)
            children = snapshot.after(row.choice.number)
            if children and children[0] in opened:
                row.note = "transposes"
            elif children:  # the rows below are those of the most visited
                row.note = f"{len(children):,} outcomes" if len(children) > 1 else ""
                opened.add(children[0])
                offer(children[0], row.level + 1, row.below)
    return top


def _in_order(rows: list[_Row], parent: int | None, line: int) -> Iterator[tuple[_Row, int | None]]:
    """Each row, with the line of its parent."""
    for row in rows:
        below = list(_in_order(row.below, line, line + 1))
        yield from [(row, parent), *below]
        line += 1 + len(below)


def tree_svg(snapshot: Snapshot, root: int, depth: float, min_visits: int) -> str:
    rows = list(_in_order(_busiest(snapshot, root, depth, min_visits), None, 0))
    left = _MARGIN + 320 + _INDENT * max((row.level for row, _ in rows), default=0)
    total, canvas = snapshot.visits(root), Canvas()
    title = f"Seat {snapshot.player(root)} to move, {total:,} visits"
    canvas.text(_MARGIN, 22, title, 15, bold=True)
    canvas.text(_MARGIN, _TOP - _ROW, "the most visited moves", 11, fill=FAINT)
    for name, x in _COLUMNS.items():
        canvas.text(left + x, _TOP - _ROW, name, 11, "end", fill=FAINT)
    for line, (row, parent) in enumerate(rows):
        choice, x, y = row.choice, _MARGIN + _INDENT * row.level, _TOP + _ROW * line
        if parent is not None:
            corner = x - _INDENT + 4
            canvas.line([(corner, _TOP + _ROW * parent + 9), (corner, y), (x - 4, y)], stroke=RULE)
        canvas.text(x, y, shortened(choice.move.text, 13, left - x - 90), bold=row.level == 0)
        canvas.text(left, y, "proven" if choice.proven else row.note, 11, "end", fill=FAINT)
        share = min(1, choice.visits / max(total, 1))
        canvas.rect(left + 42, y - 6, max(1, _BAR * share), 12, fill=_BAR_COLOUR)
        cells = row.player, f"{choice.visits:,}", choice.wins, f"{choice.prior:.0%}"
        for cell, right in zip(cells, _COLUMNS.values(), strict=True):
            canvas.text(left + right, y, cell, anchor="end")
    return canvas.finish(left + _COLUMNS["prior"] + _MARGIN, _TOP + _ROW * len(rows), title)
