"""Connect Four in Python. Try: nomads play four --import four"""

import nomads

STRIDE = 7  # a column's six cells, and a spare bit that keeps lines from wrapping round
BOTTOM = {column: 1 << STRIDE * (column - 1) for column in range(1, 8)}


def has_four(discs):
    for step in (1, STRIDE - 1, STRIDE, STRIDE + 1):
        pairs = discs & discs >> step
        if pairs & pairs >> 2 * step:
            return True
    return False


@nomads.register_game
class Four:
    """Connect Four, by Howard Wexler and Ned Strongin

    A state is the discs of the seat that has just moved, and all the discs.
    """

    name = "four"
    moves = tuple(BOTTOM)
    max_lead = 1
    num_features = 98

    def start(self):
        return 0, 0

    def player(self, state):
        waiter, filled = state
        return None if has_four(waiter) or filled.bit_count() == 42 else filled.bit_count() % 2

    def legal_moves(self, state):
        return [column for column, cell in BOTTOM.items() if not state[1] & cell << 5]

    def play(self, state, column):
        waiter, filled = state
        now_filled = filled | filled + BOTTOM[column]
        return now_filled ^ waiter, now_filled

    def scores(self, state):
        waiter, filled = state
        return [has_four(waiter) and filled.bit_count() % 2 != seat for seat in (0, 1)]

    def key(self, state):
        return state

    def features(self, state, seat):
        waiter, filled = state
        own = filled ^ waiter if filled.bit_count() % 2 == seat else waiter
        return [discs >> cell & 1 for discs in (own, filled ^ own) for cell in range(49)]

    def text(self, state):
        cells = self.features(state, 0)
        marks = [".xo"[x + 2 * o] for x, o in zip(cells[:49], cells[49:], strict=True)]
        return "\n".join(" ".join(marks[row::STRIDE]) for row in reversed(range(6)))
