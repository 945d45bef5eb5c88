"""Monte Carlo tree search for modern board games: 2 to 4 players, chance and hidden cards."""

import lazy_loader

from nomads._base.version import NOMADS_VERSION
from nomads._games import pictures as _pictures  # noqa: F401  (positions get their _repr_svg_)

__version__ = NOMADS_VERSION

# On first use, so that asking for a move does not wait for training or SciPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
