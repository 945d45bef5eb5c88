"""Comparing agents: matches, the sequential test and tournaments."""
