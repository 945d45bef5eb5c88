"""What the pictures and the text boards of all games are made with."""
