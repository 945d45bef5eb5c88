"""The keys that a file may have."""

import re

from nomads._model.game import Game, game, game_names

HEADER_KEYS = ["game", "players", "seat", "version", "rules", "fingerprint"]


def key_of(text: str) -> str:
    """`Max turns` and `max-turns` are `max_turns`."""
    return "_".join(text.lower().replace("-", " ").split())


def every_game() -> list[Game]:
    return list(map(game, game_names()))


def option_keys(of: Game) -> list[str]:
    return list(dict.fromkeys([*of.options, *(["components"] if of._facts.components else [])]))


def table_keys(of: Game) -> list[str]:
    return list(of.new_state().table())


def guess_in(message: str) -> str | None:
    """The name that a hint offers in place of a misspelt one."""
    found = re.search(r"did you mean (\S+)\?", message)
    return found[1] if found else None
