"""What the benchmarks take from a game that was played."""

import nomads


def choices(record: nomads.Record, least: int = 2) -> list[nomads.View]:
    """The mover's view at each step with at least so many legal moves."""
    state, views = record.game.new_state(), []
    for move in record.moves:
        if state.player is not None and len(state.legal_moves()) >= least:
            views.append(state.view(state.player))
        state.play(move)
    return views
