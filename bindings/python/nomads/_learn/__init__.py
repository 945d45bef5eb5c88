"""Training, self-play, environments and adapters."""
