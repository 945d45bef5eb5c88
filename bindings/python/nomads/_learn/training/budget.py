"""How long a run is: so many minutes, or so many games."""

from dataclasses import dataclass

from nomads._base.checks import real_number, whole_number

USUAL_MINUTES = 5
_MOST_GAMES = 10**12
_STAGES = 10  # measured checkpoints in a run, unless that would leave them too far apart
_LONGEST_SECONDS, _LONGEST_GAMES = 300, 1_000_000  # of a stage


@dataclass(frozen=True)
class Budget:
    total: float
    counts_games: bool

    @staticmethod
    def of(minutes: float, games: int | None) -> "Budget":
        if games is None:
            return Budget(60 * real_number("minutes", minutes, 1e-4, 1e6), counts_games=False)
        if minutes != USUAL_MINUTES:
            raise ValueError("give the length of a run in minutes or in games, not both")
        return Budget(whole_number("games", games, 1, _MOST_GAMES), counts_games=True)

    @property
    def stage(self) -> float:
        return min(self.total / _STAGES, _LONGEST_GAMES if self.counts_games else _LONGEST_SECONDS)

    @property
    def flag(self) -> str:
        return f"--games {self.total}" if self.counts_games else f"--minutes {self.total / 60:g}"

    def spent(self, seconds: float, games: int) -> float:
        return games if self.counts_games else seconds

    def games_left(self, games: int) -> int:
        return int(self.total) - games if self.counts_games else _MOST_GAMES
