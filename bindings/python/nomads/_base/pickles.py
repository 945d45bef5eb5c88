"""A pickle names the module of each class, so the names that were released must lead somewhere."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

_MOVED = {
    "_adapters": "_learn.adapters",
    "_agent": "_agents.agent",
    "_alphazero": "_agents.pytorch",
    "_evaluator": "_agents.evaluator",
    "_game": "_model.game",
    "_matches": "_compare",
    "_record": "_model.record",
    "_result": "_agents.result",
    "_review": "_advice",
    "_selfplay": "_learn.selfplay",
    "_state": "_model.state",
    "_training": "_learn.training",
    "_vector_env": "_learn.vector_env",
}


class _Alias:
    """Finds a released name, and loads the present module in its place."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, *path = name.split(".")
        if package != "nomads" or not path or path[0] not in _MOVED:
            return None
        present = ".".join([package, _MOVED[path[0]], *path[1:]])
        return ModuleSpec(name, self, loader_state=present)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        sys.modules[module.__name__] = importlib.import_module(module.__spec__.loader_state)


def follow_moved_modules() -> None:
    sys.meta_path.insert(0, _Alias())
