"""Specs, agents, search and its results, and evaluators."""
