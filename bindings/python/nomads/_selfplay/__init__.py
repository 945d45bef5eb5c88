"""Games that a search plays against itself, as training data."""

from nomads._selfplay.data import SelfplayData
from nomads._selfplay.files import load_selfplay
from nomads._selfplay.run import selfplay

__all__ = ["SelfplayData", "load_selfplay", "selfplay"]
