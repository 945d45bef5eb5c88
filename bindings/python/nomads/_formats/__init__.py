"""Records, positions and tensors as files."""
