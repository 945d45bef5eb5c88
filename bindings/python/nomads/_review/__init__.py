"""What each turn of a game cost one seat, judged from what that seat knew."""

from nomads._review.judge import review
from nomads._review.report import Review

__all__ = ["Review", "review"]
