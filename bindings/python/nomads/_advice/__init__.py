"""The best move for a person, and the review of a game."""
