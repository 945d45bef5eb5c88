"""TOML as people type it. It is rewritten, line for line, into the strict form for tomllib."""

import json
import re
import tomllib
from collections import Counter

from nomads._files import MAX_NESTING, STRING, check_nesting
from nomads._load.document import HEADER_KEYS, Document, key_of

_SECTION = re.compile(r"(\[\[?+)([\w .-]++)]]?+")
_ENTRY = re.compile(r"""([^\W\d][\w -]*+|"[\w -]*+")\s*+[=:]""")
_TOKEN = re.compile(rf"""{STRING}|'[^']*+'?|(?P<bare>[^][{{}}"'=,\s][^][{{}}"=,]*+)(?P<key>=)?""")
_NUMBER = re.compile(r"[+-]?(?:0|[1-9]\d{0,14})(?:\.\d{1,15})?", re.ASCII)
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
            line = line.lower()
        else:
            if depth == 0 and (entry := _ENTRY.match(line)):
                key = entry[1].strip('" ').lower()
                document.lines[f"{section}.{key}" if section else key_of(key)] = number
                line = f"{json.dumps(key)} ={line[entry.end() :]}"
            line = _TOKEN.sub(_strict_token, line)
        brackets = re.sub(STRING, "", line)
        if brackets.count(".") > MAX_NESTING:
            raise document.error(f"it is nested deeper than the limit of {MAX_NESTING} levels")
        depth = max(0, depth + brackets.count("[") - brackets.count("]"))
        strict.append(line)
    _add_entries("\n".join(strict), lines, document)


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
        raise document.error(f"not valid TOML: {place[1] if place else error}", line) from None
    except RecursionError:
        raise document.error("the TOML is nested too deep") from None
    for key, value in entries.items():
        document.add(key, value)
        # In TOML a line at the end of the file falls into the last section.
        for section in value if isinstance(value, list) else [value]:
            for stray in [*HEADER_KEYS, "moves"]:
                if (
                    key not in ("components", "table")
                    and isinstance(section, dict)
                    and stray in section
                ):
                    found = (n for path, n in document.lines.items() if path.endswith(f".{stray}"))
                    document.add(stray, section.pop(stray), next(found, None))
