"""A snapshot as a plain graph, for other programs."""

from collections.abc import Iterator
from typing import Any

from nomads._agents.tree.snapshot import Choice, Snapshot
from nomads._base.checks import optional_import, printable

Arc = tuple[int, int, Choice | None]
"""From a vertex to another. Nodes have their own numbers, and junctions numbers below 0."""


def arcs_of(snapshot: Snapshot, root: int, depth: float, min_visits: int) -> Iterator[Arc]:
    """A move that did not lead to just one node ends at a junction, whose arcs have no move."""
    level, seen = [root], {root}
    while level and depth > 0:
        nodes, level, depth = level, [], depth - 1
        for node in nodes:
            for choice in snapshot.choices(node):
                if choice.visits < min_visits:
                    continue
                children = snapshot.after(choice.number)
                is_single = len(children) == 1
                target = children[0] if is_single else -1 - choice.number
                yield node, target, choice
                if not is_single:
                    children = [n for n in children if depth and snapshot.visits(n) >= min_visits]
                    yield from ((target, child, None) for child in children)
                level += [child for child in children if child not in seen]
                seen.update(children)


def dot_text(snapshot: Snapshot, root: int, arcs: list[Arc]) -> str:
    lines = ["rankdir=LR", "node [shape=box, style=rounded]"]
    for vertex in _vertices(root, arcs):
        if vertex < 0:
            lines.append(f"{vertex} [shape=point]")
        else:
            label = _label(f"seat {snapshot.player(vertex)}", f"{snapshot.visits(vertex):,} visits")
            lines.append(f"{vertex} [{label}]")
    for source, target, choice in arcs:
        style = "style=dashed" if choice is None else _label(choice.move.text, choice.figures)
        lines.append(f"{source} -> {target} [{style}]")
    return "digraph search {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def networkx_graph(snapshot: Snapshot, root: int, arcs: list[Arc]) -> Any:
    graph = optional_import("networkx", "networkx").MultiDiGraph()
    graph.add_nodes_from(
        (n, {} if n < 0 else {"player": snapshot.player(n), "visits": snapshot.visits(n)})
        for n in _vertices(root, arcs)
    )
    graph.add_edges_from((source, target, _data(choice)) for source, target, choice in arcs)
    return graph


def _vertices(root: int, arcs: list[Arc]) -> list[int]:
    return list(dict.fromkeys([root, *(target for _, target, _ in arcs)]))


def _data(choice: Choice | None) -> dict[str, Any]:
    if choice is None:
        return {}
    figures = {name: getattr(choice, name) for name in ("visits", "prior", "value", "proven")}
    return {"move": choice.move.text, **figures}


def _label(*lines: str) -> str:
    """Graphviz reads backslashes and entities within quotes."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return 'label="' + "\\n".join(printable(line).translate(escapes) for line in lines) + '"'
