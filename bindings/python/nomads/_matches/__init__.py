"""Comparing agents: matches, the sequential test and tournaments."""

from nomads._matches.matches import MatchReport, match
from nomads._matches.sequential import SprtReport, sprt

__all__ = ["MatchReport", "SprtReport", "match", "sprt"]
