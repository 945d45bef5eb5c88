import sys

from nomads._apps.engine import Engine


def engine() -> None:
    """Serve other programs: one JSON request a line on standard input, and one answer a line."""
    if sys.stdin.isatty():
        print('Reading requests, such as {"id": 1, "action": "info"}', file=sys.stderr)
    Engine(lambda line: print(line, end="", flush=True)).serve(sys.stdin.buffer)
