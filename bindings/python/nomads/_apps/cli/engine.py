import sys

from nomads._apps.engine import Engine


def _write(line: str) -> None:
    sys.stdout.write(line)
    sys.stdout.flush()


def engine() -> None:
    """Serve other programs: one JSON request a line on standard input, and one answer a line."""
    if sys.stdin.isatty():
        print('Reading requests, such as {"id": 1, "action": "info"}', file=sys.stderr)
    Engine(_write).serve(sys.stdin.buffer)
