"""TOML as people type it. It is rewritten, line for line, into the strict form for tomllib."""

import json
import re
import tomllib
from collections import Counter
from typing import Any

from nomads._base.checks import quoted
from nomads._base.files import MAX_NESTING, STRING, check_nesting
from nomads._formats.load.document import Document
from nomads._formats.load.keys import HEADER_KEYS, every_game, key_of, option_keys

_NEVER_IN_A_SECTION = [*HEADER_KEYS, "moves", "phase", "player", "round", "turn", "turns_left"]
_SECTION = re.compile(r"(\[\[?+)([\w .-]++)]]?+")
_ENTRY = re.compile(r"""([^\W\d][\w -]*+|"[\w -]*+")\s*+[=:]""")
_TOKEN = re.compile(rf"""{STRING}|'[^']*+'?|(?P<bare>[^][{{}}"'=,\s][^][{{}}"=,]*+)(?P<key>=)?""")
_COLON_IN_BRACES = re.compile(rf"""{STRING}|'[^']*+'?|(?P<key>[{{,]\s*+"?[\w-]++"?\s*+):""")
_NUMBER = re.compile(r"[+-]?(?:0|[1-9]\d{0,14})(?:\.\d{1,15})?", re.ASCII)
_DEEP_KEY = re.compile(rf"(?:\.[^.,=]*+){{{MAX_NESTING}}}")
_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)")


def read_toml(lines: list[str], document: Document) -> None:
    """Adds the entries of these lines, which hold no comments, and notes where each stands."""
    check_nesting("\n".join(lines), document.name)
    strict, section, depth, in_long_string = [], "", 0, False
    sections: Counter[str] = Counter()
    for number, line in enumerate(lines, 1):
        if in_long_string or '"""' in line:
            in_long_string ^= line.count('"""') == 1
            strict.append(line)
            continue
        if depth == 0 and (heading := _SECTION.fullmatch(line)):
            name = heading[2].strip().lower()
            section = f"{name}[{sections[name]}]" if heading[1] == "[[" else name
            sections[name] += 1
            document.lines[section] = number
            document.lines.setdefault(name, number)
            line = line.lower()
        else:
            if depth == 0 and (entry := _ENTRY.match(line)):
                key = "-".join(map(str.strip, entry[1].strip('" ').lower().split("-")))
                document.lines[f"{section}.{key}" if section else key_of(key)] = number
                value = _COLON_IN_BRACES.sub(_with_equals, line[entry.end() :])
                lacks_brackets = re.match(r"[^\[{,]*+,", re.sub(STRING, "", value))
                line = f"{json.dumps(key)} = {f'[{value}]' if lacks_brackets else value}"
                line = line if value else ""  # left blank, as on a form
            line = _TOKEN.sub(_strict_token, line)
        brackets = re.sub(STRING, "", line)
        if _DEEP_KEY.search(brackets):
            raise document.error(
                f"it is nested deeper than the limit of {MAX_NESTING} levels", number
            )
        depth = max(0, depth + brackets.count("[") - brackets.count("]"))
        strict.append(line)
    _add_entries("\n".join(strict), lines, document)


def _with_equals(token: re.Match[str]) -> str:
    return f"{token['key']}=" if token["key"] else token[0]


def _strict_token(token: re.Match[str]) -> str:
    """Names may go without quotes."""
    if token["bare"] is None or token["key"]:
        return token[0]
    word = token["bare"].strip()
    if word.lower() in ("true", "false") or _NUMBER.fullmatch(word):
        return word.lower()
    return json.dumps(word, ensure_ascii=False)


def _add_entries(text: str, lines: list[str], document: Document) -> None:
    try:
        entries = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = _PLACE.fullmatch(str(error))
        line = int(place[2]) if place and place[2] else len(lines)
        why = place[1] if place else error
        raise document.error(f"{quoted(lines[line - 1])} is not valid TOML: {why}", line) from None
    except RecursionError:
        raise document.error("the TOML is nested too deep") from None
    options = [key for each in every_game() for key in option_keys(each)]
    strays = {*_NEVER_IN_A_SECTION, *options}
    for key, value in entries.items():
        document.add(key, value)
        for section in value if isinstance(value, list) else [value]:
            if isinstance(section, dict) and key not in ("components", "table"):
                _lift_strays(section, strays, document)


def _lift_strays(section: dict[str, Any], strays: set[str], document: Document) -> None:
    """In TOML, a line that is added at the end of the file falls into the last section."""
    for key in [key for key in section if key_of(key) in strays]:
        lines = (line for path, line in document.lines.items() if path.endswith(f".{key}"))
        document.add(key, section.pop(key), next(lines, None))
