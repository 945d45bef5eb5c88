"""Matplotlib figures. Import this only when one is drawn, since Matplotlib is slow to load."""

import io
from pathlib import Path

from matplotlib.figure import Figure

from nomads._base.saving import write_atomically


class Plot(Figure):
    """Shows itself in a notebook with no need of pyplot, which would keep it alive."""

    def _repr_png_(self) -> bytes:
        return _image(self, "png")


def save_figure(figure: Figure, path: Path) -> None:
    write_atomically(path, _image(figure, path.suffix[1:].lower()))


def _image(figure: Figure, kind: str) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format=kind, dpi=120)
    return image.getvalue()
