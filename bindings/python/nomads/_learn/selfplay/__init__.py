"""Games that a search plays against itself, as training data."""
