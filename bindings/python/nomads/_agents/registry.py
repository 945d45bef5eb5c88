"""From a spec to an agent of its kind. PyTorch is imported only when a model is asked for."""

from __future__ import annotations

import ast
import contextlib
import importlib
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from nomads._agents.agent import Agent, Chooser, blame_agent, reset_agent
from nomads._agents.evaluator import BatchedSearch, Evaluator
from nomads._agents.evaluator_agent import EvaluatorAgent
from nomads._agents.spec import Kind, Spec, require_nameable
from nomads._base.checks import optional_import, quoted, seed_of
from nomads._base.files import PathLike, require_existing
from nomads._formats.shipped import is_edition

if TYPE_CHECKING:
    import torch

    from nomads._agents.pytorch.agent import ModelAgent

_OPENERS = tuple("([{'\"")
_WORDS = {"true": "True", "false": "False"}


def agent(
    spec: str, seed: int | None = None, *, evaluator: Evaluator | None = None, **settings: Any
) -> Any:
    """The agent that a string names, such as "mcts:seconds=0.5,threads=2".

    The names are random, greedy, uct, mcts and net, which give an `Agent`, and
    py:module:Class:k=3, which gives Class(k=3), reset with the seed if one is given. Settings may
    also be keywords. With `evaluator`, mcts asks that function, as in `search_many`.
    """
    if evaluator is not None:
        return EvaluatorAgent(spec, evaluator, seed, settings)
    return make_agent(Spec(spec, settings), seed)


def make_agent(spec: Spec, seed: int | None = None) -> Chooser:
    return _MAKERS[spec.kind](spec, seed)


def model_agent(
    source: torch.nn.Module | PathLike,
    *,
    model: torch.nn.Module | None = None,
    seed: int | None = None,
    **settings: Any,
) -> ModelAgent:
    """An agent that searches with a PyTorch model, or with a file of `method="alphazero"`.

    A file of your own model needs `model=`, a module of the same shape, which is copied. The
    settings are those of a search with an evaluator: by default Gumbel's, with 100 simulations.
    """
    optional_import("torch", "train")
    from nomads._agents.pytorch.agent import ModelAgent

    return ModelAgent(source, model, seed, settings)


def _native_agent(spec: Spec, seed: int | None) -> Agent:
    if spec.weights:  # an Agent is its spec, and the path may have come as a keyword
        require_nameable(os.fspath(spec.given["weights"]))
    made = Agent(str(spec), seed_of(seed))
    # Not in Agent itself, which may be unpickled on a node that lacks the file.
    if spec.weights and not is_edition(spec.weights):
        require_existing(spec.weights)
    return made


def model_of_spec(spec: Spec, seed: int | None) -> ModelAgent:
    optional_import("torch", "train")
    from nomads._agents.pytorch.agent import ModelAgent

    settings = dict(spec.given)
    return ModelAgent(settings.pop("weights"), None, seed, settings)


def _class_agent(spec: Spec, seed: int | None) -> Chooser:
    """The module may lie in the working folder."""
    seed = None if seed is None else seed_of(seed)
    parts = [part.strip() for part in spec.text.split(":", 3)]
    with blame_agent(spec.text):
        if len(parts) < 3 or not all(parts[:3]):
            raise ValueError("write a Python agent as py:module:Class, or py:module:Class:k=3")
        arguments = _arguments_in("".join(parts[3:])) | spec.given
        if "" not in sys.path:
            sys.path.append("")
        made: Chooser = getattr(importlib.import_module(parts[1]), parts[2])(**arguments)
        if not callable(getattr(made, "choose", None)):
            raise ValueError("it has no method choose(view)")
        if seed is not None:
            reset_agent(made, seed)
    return made


def _arguments_in(text: str) -> dict[str, Any]:
    """Of "k=3,name=x,sizes=[1,2]". What is no Python literal, nor true or false, is text."""
    arguments, pieces = {}, text.split(",")
    while pieces:
        if not (part := pieces.pop(0)).strip():
            continue
        name, equals, value = map(str.strip, part.partition("="))
        if not equals or not name.isidentifier():
            raise ValueError(f"write each argument as name=value, not {quoted(part.strip())}")
        if name in arguments:
            raise ValueError(f"{quoted(name)} is given twice")
        arguments[name] = value
        # A literal may hold commas, so it takes as few of the next pieces as make it whole.
        for taken in range(len(pieces) + 1 if value.startswith(_OPENERS) else 1):
            with contextlib.suppress(ValueError, SyntaxError):
                literal = ",".join([part.partition("=")[2], *pieces[:taken]]).strip()
                arguments[name] = ast.literal_eval(_WORDS.get(literal.lower(), literal))
                del pieces[:taken]
                break
    return arguments


_MAKERS: dict[Kind, Callable[[Spec, int | None], Chooser]] = {
    "native": _native_agent,
    "model": model_of_spec,
    "class": _class_agent,
}


def respelled(text: Any, evaluator: bool = False) -> Any:
    """A stored spec as this release writes it: settings that were added since take their defaults.

    What is not the spec of a search stays as it is.
    """
    try:
        spec = Spec(text, evaluator=evaluator)
        if "leaves" not in spec.given:
            return spec.native.spec()
        weights = spec.given.pop("weights", None)
        return BatchedSearch("mcts", spec.given).spec_of_model(text.partition(":")[0], weights)
    except (TypeError, ValueError):
        return text
