"""Check the mistake bounds of online learners: exact worst cases, counterexamples and proofs.

Names are imported on first use, which keeps the command line quick to start.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from mistakebound.version import __version__
from mistakebound_specs.errors import (
    BadInput,
    FalseCertificate,
    InconsistentLabels,
    MistakeboundError,
)

if TYPE_CHECKING:
    from mistakebound.claims.catalogue import verify
    from mistakebound.learners.problem import make_learner
    from mistakebound.search.run import worst_case

_HOMES = {
    "make_learner": "learners.problem",
    "verify": "claims.catalogue",
    "worst_case": "search.run",
}

__all__ = [
    "BadInput",
    "FalseCertificate",
    "InconsistentLabels",
    "MistakeboundError",
    "__version__",
    "make_learner",
    "verify",
    "worst_case",
]


def __getattr__(name: str) -> object:
    if name == "testing":
        return import_module(f"{__name__}.testing")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
