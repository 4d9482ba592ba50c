"""The arguments that a certificate may give for an upper bound: one module for each kind.

A module's `check(argument, upper, problem, start)` raises FalseCertificate unless the argument
shows that no target and legal sequence make the learner, from its state `start`, lose more.
"""

import pkgutil
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from mistakebound_specs.errors import FalseCertificate, quoted
from mistakebound_specs.fields import Json, field
from mistakebound_specs.game import Learner, Loss
from mistakebound_specs.problem import Problem

_MODULES = {
    m.name.replace("_", "-"): m.name for m in pkgutil.iter_modules(__path__) if m.name[0] != "_"
}


class Argued(NamedTuple):
    reason: str  # completes "no more than 6, by ..."
    theorems: tuple[str, ...] = ()


def check_upper(argument: Json, upper: Loss, problem: Problem, start: Learner) -> Argued:
    argued: Argued = _module(argument, problem).check(argument, upper, problem, start)
    return argued


def require_within_limits(argument: Json, problem: Problem) -> None:
    """An argument with limits of its own has `require_affordable` in its module."""
    module = _module(argument, problem)
    if hasattr(module, "require_affordable"):
        module.require_affordable(argument, problem)


def _module(argument: Json, problem: Problem) -> ModuleType:
    kind = field(argument, "kind", str)
    require_applies(kind in _MODULES, argument, problem)
    return import_module(f"{__name__}.{_MODULES[kind]}")


def require_applies(applies: bool, argument: Json, problem: Problem) -> None:
    if not applies:
        kind, name = quoted(argument["kind"]), problem.learner.name
        raise FalseCertificate(f"the argument {kind} does not apply to {name} on this class")
