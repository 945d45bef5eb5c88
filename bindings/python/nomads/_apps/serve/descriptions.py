"""What the page is told: of the game, of advice and of a review. Names are put in here."""

import json
from collections.abc import Iterator
from typing import Any

from nomads._advice.advice import Advice
from nomads._advice.log import log_of, score_parts
from nomads._advice.report import Review
from nomads._apps.host import Host
from nomads._formats.session import Session
from nomads._formats.shipped import options_note
from nomads._games.events import told
from nomads._games.kit import kit_of
from nomads._games.pictures import Picture, heading, status
from nomads._games.seats import Seats

Json = dict[str, Any]

_MOVES_ADVISED = 5
_MOVES_OF_A_SIDE_LINE = 3


def can_advise(host: Host) -> bool:
    return host.session.position.player not in host.agents and bool(host.seen.legal_moves())


def reviewable(host: Host) -> list[int]:
    """The seats whose cards may be known."""
    line, seats = host.lines.current, list(range(host.session.game.players))
    if line.seat is not None:
        return [line.seat]
    keeps_secrets = line.game._facts.hidden and not line.position.is_over
    return [host.viewer] if keeps_secrets and host.viewer is not None else seats


def of_game(host: Host) -> Json:
    """All that the page needs to show. At the end of the game, it shows every card."""
    session, kit = host.session, kit_of(host.session.game.name)
    seat = None if session.position.is_over else host.viewer

    def as_seen(game: Session) -> Session:
        return game if seat is None else game.seen_by(seat)

    seen, line, seats = as_seen(session), as_seen(host.lines.current), session.seats
    shown, step = seen.position, len(session.moves)
    agent = None if shown.player is None else host.agents.get(shown.player)
    moves = [
        {"text": text, "spots": kit.spots(shown, text), "clicks": kit._clicks.get(text.split()[0])}
        for text in map(str, [] if agent else seen.next_moves())
    ]
    in_sight = json.dumps(shown.table())
    glossary = sorted(
        kit._glossary(shown).items(), key=lambda item: json.dumps(item[0]) not in in_sight
    )
    others = [(number, as_seen(other), fork) for number, other, fork in host.lines.others()]
    return {
        "picture": Picture(shown, seats).svg(),
        "heading": heading(shown, seats),
        "status": status(shown, seats),
        "players": [
            {"name": seats.name(n), "fill": seats.paint(n)[0]} for n in range(shown.game.players)
        ],
        "following": not host.deals,
        "agent": agent and agent.text,
        "moves": moves,
        "log": [[before.player, move.text] for before, move in seen.steps()],
        "history": list(_history(line)),
        "line": host.lines.number,
        "side_lines": [_side_line(*other) for other in others],
        "step": step,
        "steps": len(line.moves),
        "can_undo": any(choice < step for choice in host.choices()),
        "can_advise": can_advise(host),
        "can_edit": kit._editor is not None,
        "reviewable": reviewable(host),
        "is_over": shown.is_over,
        "scores": [list(parts.items()) for parts in score_parts(seen)] if shown.is_over else [],
        "glossary": [[name, seats.named(meaning)] for name, meaning in glossary],
        "notes": list(map(seats.named, session.notes)),
        "warnings": [*session.game._facts.warnings, *filter(None, [options_note(session.game)])],
    }


def _history(line: Session) -> Iterator[Json]:
    for step, player, moves, stage, events in log_of(line):
        words = line.seats.named(told(events, player))
        texts = list(map(str, moves))
        yield {"step": step, "player": player, "moves": texts, "stage": stage, "events": words}


def _side_line(number: int, line: Session, fork: int | None) -> Json:
    if fork is None:
        return {"line": number, "fork": None, "to": len(line.moves), "moves": []}
    moves = list(map(str, line.moves[fork:][:_MOVES_OF_A_SIDE_LINE]))
    return {"line": number, "fork": fork, "to": fork + 1, "moves": moves}


def of_advice(advice: Advice, picture: Picture, seats: Seats, asked: bool) -> Json:
    turns = []
    for turn in advice.listed:
        marked = advice.marked(turn)
        shown = {
            "effects": seats.named(told(marked.events, marked.view.seat)),
            "draws": marked.ends_in_a_draw,
            "marks": picture.overlay(marked),
            "is_best": turn == advice.best,
            "is_yours": asked and turn in advice.turns,
        }
        turns.append(advice.turn_as_dict(turn) | shown)
    found = advice.to_dict()
    whole = picture.svg(advice.marked(advice.best))
    return found | {"moves": found["moves"][:_MOVES_ADVISED], "turns": turns, "picture": whole}


def of_review(review: Review, line: Session) -> Json:
    found = review.to_dict()
    for entry, turn in zip(found["turns"], review.turns, strict=True):
        entry["is_mistake"] = turn._is_mistake
    return found | {"rounds": list(review._stages().items()), "steps": len(line.moves)}
