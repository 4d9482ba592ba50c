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
    from mistakebound.classes.dimension import dimension
    from mistakebound.learners.block_count import choose_t
    from mistakebound.learners.problem import make_learner
    from mistakebound.learners.users.adapters import adapt
    from mistakebound.learners.users.faults import LearnerFault
    from mistakebound.pac.run import run_pac
    from mistakebound.publishing.certificates import Undecided
    from mistakebound.publishing.cite import cite
    from mistakebound.publishing.plot import plot
    from mistakebound.search.recheck import recheck
    from mistakebound.search.run import worst_case
    from mistakebound.separation.run import run_separation
    from mistakebound.sweep.run import run_sweep
    from mistakebound.testing.assertions import assert_mistake_bound, count_mistakes

_HOMES = {
    "LearnerFault": "learners.users.faults",
    "Undecided": "publishing.certificates",
    "adapt": "learners.users.adapters",
    "assert_mistake_bound": "testing.assertions",
    "choose_t": "learners.block_count",
    "cite": "publishing.cite",
    "count_mistakes": "testing.assertions",
    "dimension": "classes.dimension",
    "make_learner": "learners.problem",
    "plot": "publishing.plot",
    "recheck": "search.recheck",
    "run_pac": "pac.run",
    "run_separation": "separation.run",
    "run_sweep": "sweep.run",
    "verify": "claims.catalogue",
    "worst_case": "search.run",
}

__all__ = [
    "BadInput",
    "FalseCertificate",
    "InconsistentLabels",
    "LearnerFault",
    "MistakeboundError",
    "Undecided",
    "__version__",
    "adapt",
    "assert_mistake_bound",
    "choose_t",
    "cite",
    "count_mistakes",
    "dimension",
    "make_learner",
    "plot",
    "recheck",
    "run_pac",
    "run_separation",
    "run_sweep",
    "verify",
    "worst_case",
]


def __getattr__(name: str) -> object:
    if name == "testing":
        return import_module(f"{__name__}.testing")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
