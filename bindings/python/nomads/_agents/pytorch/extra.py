"""PyTorch, or else a message that says how to install it."""

from typing import TYPE_CHECKING

from nomads._base.checks import optional_import

if TYPE_CHECKING:
    import torch
else:
    torch = optional_import("torch", "train")

__all__ = ["torch"]
