"""Training by self-play, with checkpoints."""
