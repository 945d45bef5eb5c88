"""PyTorch models as agents."""
