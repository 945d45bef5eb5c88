"""Kuhn poker from Python. Put the folder of the built module on PYTHONPATH."""

import kuhn_poker  # noqa: F401  (importing it registers the game)

import nomads

game = nomads.game("kuhn_poker")
report = nomads.match(game, ["mcts:simulations=200", "random"], games=1000, seed=1)
print(report)
assert report.interval[0] > 0.5
