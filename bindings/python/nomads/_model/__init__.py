"""Games, moves, states, views and records."""
