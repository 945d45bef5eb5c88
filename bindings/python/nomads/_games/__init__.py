"""A folder for each game, with all that Python knows of it, and what those folders share."""
