"""Jobs as bytes. They travel by cloudpickle, so a class from a notebook can go with them."""

import io
import sys
from typing import Any

import cloudpickle  # type: ignore[import-untyped]

from nomads._base.checks import printable


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    uses_gpu = False

    def reducer_override(self, value: Any) -> Any:
        if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor | torch.device):
            self.uses_gpu |= getattr(value, "device", value).type == "cuda"
        return super().reducer_override(value)


def pickled(job: object) -> tuple[bytes, bool]:
    """Also says whether it holds a CUDA tensor or device of PyTorch."""
    pickler = _Pickler(data := io.BytesIO())
    try:
        pickler.dump(job)
    except Exception as error:
        raise ValueError(
            f"an agent or an evaluator must pickle to reach another process: {printable(error)}"
        ) from error
    return data.getvalue(), pickler.uses_gpu
