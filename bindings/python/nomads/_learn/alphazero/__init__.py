"""The training of PyTorch models."""
