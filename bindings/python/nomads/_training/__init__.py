"""Training by self-play, with checkpoints."""

from nomads._training.curve import CurvePoint
from nomads._training.run import TrainingResult, train

__all__ = ["CurvePoint", "TrainingResult", "train"]
