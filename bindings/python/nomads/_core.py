"""Python loads the extension of this name instead, wherever it is built.

This file also lets import-linter tell `from nomads import _core` from an import of the package.
"""

raise ImportError("the extension of nomads is not built. In its source folder, run: pip install .")
