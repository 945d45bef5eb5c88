"""Our games in other libraries' terms."""
