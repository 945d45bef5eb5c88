"""Comparing agents: matches, the sequential test and tournaments."""

from nomads._matches.guests import AgentError
from nomads._matches.matches import MatchReport, match
from nomads._matches.sequential import SprtReport, sprt
from nomads._matches.tournaments import TournamentReport, tournament

__all__ = [
    "AgentError",
    "MatchReport",
    "SprtReport",
    "TournamentReport",
    "match",
    "sprt",
    "tournament",
]
