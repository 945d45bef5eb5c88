"""The string that names an agent, such as "mcts:seconds=0.5,threads=2", parsed once."""

from __future__ import annotations

import contextlib
import copy
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from nomads import _core
from nomads._base.checks import native_text, printable, quoted
from nomads._base.files import typed_path
from nomads._formats.weights import MODEL

MAX_SIMULATIONS = 2 * 10**9
MIN_SECONDS, MAX_SECONDS = 1e-6, 1e6

Kind = Literal["native", "model", "class"]


class Spec:
    """An override replaces what the text says, unless it is None.

    The settings are checked when they are first needed, since not every kind has native ones.
    """

    def __init__(
        self, text: str, overrides: Mapping[str, Any] | None = None, evaluator: bool = False
    ) -> None:
        self.text = text
        self.name = _core.normalised(native_text("an agent's spec", text).partition(":")[0].strip())
        self._overrides = {key: v for key, v in (overrides or {}).items() if v is not None}
        self._evaluator = evaluator

    @cached_property
    def given(self) -> dict[str, Any]:
        """The settings that were named, without the defaults."""
        text = b"" if self.name == "py" else self.text.encode(errors="surrogatepass")
        written = {
            key.decode(errors="surrogatepass"): value.decode(errors="surrogatepass")
            for key, value in _core.written_settings(text).items()
        }
        return written | self._overrides

    def changed(self, **overrides: Any) -> Spec:
        return Spec(self.text, self._overrides | overrides, self._evaluator)

    def focused(self, moves: Sequence[int] = (), turns: int = 0) -> Spec:
        """For one question: only these moves at the root, and so many whole turns."""
        return self.with_focus(_core.Focus(moves, turns, False, []))

    def with_focus(self, focus: _core.Focus) -> Spec:
        spec = copy.copy(self)
        spec.native = self.native.focused(focus)
        return spec

    @cached_property
    def kind(self) -> Kind:
        """`net` is a model if its weights are those of PyTorch."""
        if self.name == "py":
            return "class"
        return "model" if self.weights and MODEL.is_format_of(self.weights) else "native"

    @property
    def weights(self) -> Path | None:
        path = self.given.get("weights") if self.name == "net" else None
        return typed_path(path) if path and isinstance(path, str | os.PathLike) else None

    @cached_property
    def native(self) -> _core.Settings:
        if self.name == "py":
            raise ValueError(f"agent {quoted(self.text)} does not search: use uct, mcts or net")
        if self.kind == "model":
            raise ValueError(
                f"{printable(self.weights)} holds a PyTorch model, and only native agents can play "
                "here. It plays in matches, and nomads.model_agent(FILE).search(view) gives its "
                "advice"
            )
        if self.weights and (path := str(self.weights)) != native_text("a path", path):
            require_nameable(path)
        return _core.Settings(native_text("a spec", self.text), self._overrides, self._evaluator)

    @property
    def settings(self) -> dict[str, Any]:
        """Every native setting."""
        return self.native.table()

    @property
    def searches(self) -> bool:
        """Whether it is a native search, which gives figures and takes a budget."""
        return self.kind == "native" and "threads" in self.settings

    @property
    def is_plain_net(self) -> bool:
        """Whether it leaves the choice of weights to nomads."""
        return self.name == "net" and self.weights is None

    def __str__(self) -> str:
        """A native agent has every setting spelled out."""
        return self.native.spec() if self.kind == "native" else self.text.strip()

    def __reduce__(self) -> tuple[Any, ...]:
        return Spec, (self.text, self._overrides, self._evaluator)


def why_unnameable(path: str) -> str | None:
    """Why `net:weights=PATH` would name another file, or none."""
    if path != native_text("a path", path):
        return "it is not UTF-8"
    with contextlib.suppress(ValueError):
        if Spec(f"net:weights={path}").given == {"weights": path}:
            return None
    if path[0].isspace():
        return "it begins with a space"
    if path[-1].isspace() or path[-1] == ",":
        return "it ends with a space or a comma"
    return "it has a comma before a NAME="


def require_nameable(path: str) -> None:
    if cause := why_unnameable(path):
        raise ValueError(f"{printable(path)}: a spec cannot hold this name, since {cause}")
