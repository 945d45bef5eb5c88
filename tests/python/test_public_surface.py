"""Public names and signatures are frozen: a line of public_surface.txt may be added, never changed.

Run this file as a script to add the present surface.
"""

import dataclasses
import inspect
import types
from pathlib import Path

import pytest
import typer

import nomads
from nomads._advice.report import Turn
from nomads._agents.evaluator import Leaves
from nomads._agents.evaluator_agent import EvaluatorAgent
from nomads._agents.network import Opinion
from nomads._agents.pytorch.agent import ModelAgent
from nomads._agents.pytorch.network import NetworkModule
from nomads._agents.spec import Spec
from nomads._agents.tree import Edge, Tree
from nomads._apps.cli.main import _application
from nomads._compare.jobs import AgentError
from nomads._compare.report import Standing
from nomads._compare.tournaments import Rating
from nomads._learn.adapters.gymnasium import GymnasiumEnv
from nomads._learn.adapters.pettingzoo import PettingZooEnv
from nomads._learn.training.alphazero import AlphaZero
from nomads._learn.training.curve import CurvePoint
from nomads._learn.training.td import TemporalDifference
from nomads._learn.vector_env import Batch

# Users are handed these, and never name them.
RETURNED = [AgentError, Batch, CurvePoint, Leaves, ModelAgent, Rating, Standing, Turn]
RETURNED += [Edge, EvaluatorAgent, NetworkModule, Opinion, Tree]


def adapters():
    pytest.importorskip("pyspiel")
    from nomads._learn.adapters.openspiel import OpenSpielGame, OpenSpielState

    return [GymnasiumEnv, OpenSpielGame, OpenSpielState, PettingZooEnv]


def parameters_of(function):
    kept = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    return inspect.Signature([p.replace(annotation=p.empty) for p in kept])


def is_method(member):
    return inspect.isfunction(member) or isinstance(member, types.MethodDescriptorType)


def examples():
    """An object of each class that sets its attributes when it is made."""
    game, agents = nomads.game("connect_four"), ["random", "greedy"]
    yield from (play(game, agents, 2) for play in (nomads.match, nomads.sprt, nomads.tournament))
    yield from (nomads.network("assyria"), nomads.agent("mcts", evaluator=id))
    yield nomads.selfplay(game, 1, simulations=2)
    yield nomads.model_agent(Path(__file__).parents[1] / "samples" / "model-1.safetensors")


def members_of(kind, example):
    members = dict.fromkeys(vars(example) if example is not None else [])
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("nomads"):
            members |= dict.fromkeys(inspect.get_annotations(base)) | vars(base)
    if dataclasses.is_dataclass(kind):
        fields = [field.name for field in dataclasses.fields(kind)]
        yield f"{kind.__name__}: {', '.join(fields)}"
        members = {name: member for name, member in members.items() if name not in fields}
    for name, member in members.items():
        if not name.startswith("_"):
            call = parameters_of(member) if is_method(member) else ""
            yield f"{kind.__name__}.{name}{call}"


def python_surface():
    exported = [getattr(nomads, name) for name in nomads.__all__]
    made = {type(example): example for example in examples()}
    for item in exported:
        yield f"nomads.{item.__name__}{'' if inspect.isclass(item) else parameters_of(item)}"
    for kind in [*filter(inspect.isclass, exported), *RETURNED, *adapters()]:
        yield from members_of(kind, made.get(kind))


def settings_surface():
    for name in ("assyria", "connect_four", "origin"):
        yield from (f"game {name}: {key}" for key in nomads.game(name).options)
    for name in ("uct", "mcts", "net"):
        settings = Spec(
            name, {"simulations": 1, "seconds": 1} | ({} if name == "uct" else {"fpu": 1})
        ).settings
        yield from (f"agent {name}: {key}" for key in settings)
    for name, method in {"td": TemporalDifference, "alphazero": AlphaZero}.items():
        keywords = [
            p for p in parameters_of(method).parameters.values() if p.kind == p.KEYWORD_ONLY
        ]
        yield from (f"method {name}: {keyword.name}" for keyword in keywords)


def command_surface():
    for name, command in typer.main.get_command(_application([])).commands.items():
        arguments = [p.name for p in command.params if p.param_type_name == "argument"]
        yield " ".join(["nomads", name, *map(str.upper, arguments)])
        for option in (p for p in command.params if p.param_type_name == "option"):
            flags = " ".join(option.opts + option.secondary_opts)
            yield f"nomads {name} {flags}{' VALUE' * (not option.is_flag)}"


def surface():
    return sorted({*python_surface(), *settings_surface(), *command_surface()})


def extends(line, old):
    """A dataclass may gain fields at its end, and a function keywords that have defaults."""
    if "(" not in old:
        return line.startswith(f"{old}, ")
    if "*, " not in old:
        old = old.replace("**", "*, **") if "**" in old else f"{old[:-1]}, *, )"
    (head, star, new), (old_head, _, kept) = (text[:-1].partition("*, ") for text in (line, old))
    added = set(new.split(", ")) - set(kept.split(", "))
    same = star and head == old_head and set(kept.split(", ")) - {""} <= set(new.split(", "))
    return bool(same) and all("=" in keyword for keyword in added)


def released_surface():
    return set(Path(__file__).with_name("public_surface.txt").read_text().splitlines())


@pytest.mark.parametrize(
    ("line", "old", "allowed"),
    [
        ("R: a, b, c", "R: a, b", True),
        ("R: a, c, b", "R: a, b", False),
        ("f(x, *, a=1, b=2)", "f(x, *, a=1)", True),
        ("f(x, *, a=1, **b)", "f(x, **b)", True),
        ("f(x, *, a=1)", "f(x)", True),
        ("f(x, *, a)", "f(x)", False),
        ("f(x, *, a=1, b)", "f(x, *, a=1)", False),
        ("f(x, *, a=2, b=2)", "f(x, *, a=1)", False),
        ("f(x, y, *, a=1)", "f(x, *, a=1)", False),
    ],
)
def test_only_additions_that_break_no_caller_are_allowed(line, old, allowed):
    assert extends(line, old) == allowed


def test_the_public_surface_is_the_released_one():
    released, present = released_surface(), set(surface())
    lost = [old for old in released - present if not any(extends(line, old) for line in present)]
    assert sorted(lost) == [], "these were public, so programs rely on them"
    assert sorted(present - released) == [], "make these private, or add them to the list"


if __name__ == "__main__":
    lines = sorted(released_surface().union(surface()))
    Path(__file__).with_name("public_surface.txt").write_text("\n".join(lines) + "\n")
