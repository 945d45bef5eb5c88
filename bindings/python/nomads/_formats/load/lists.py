"""Lists that were typed with neither brackets nor commas, like `hand = plow` or `huts = c1 c2`."""

import re
from typing import Any

from nomads._formats.load.keys import key_of

_ITEM = re.compile(r"[^\s;]++(?:(?<=[^\W\d])\s++\d++\b)?")  # "uva 2" is one card


def with_lists(part: Any, model: Any) -> Any:
    """The part of a table, with a list for each lone value where the model table has several."""
    if isinstance(part, dict) and isinstance(model, dict):
        return {key: _entry(value, model.get(key_of(key))) for key, value in part.items()}
    if isinstance(part, list) and isinstance(model, list) and model:
        return [with_lists(item, model[0]) for item in part]
    return part


def _entry(value: Any, model: Any) -> Any:
    # Pieces by their places, such as ziggurats, may be a list of the places alone.
    if type(value) not in (str, int) or not (isinstance(model, list) or model == {}):
        return with_lists(value, model)
    items = [] if key_of(str(value)) == "none" else _ITEM.findall(str(value))
    return [int(item) if item.isdecimal() and len(item) < 10 else item for item in items]
