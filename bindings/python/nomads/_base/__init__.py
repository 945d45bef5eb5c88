"""Errors, checks of arguments, files and jobs: what knows nothing of games."""
