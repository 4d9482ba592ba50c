"""`Problem`: one description of everything that a worst case depends on."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from mistakebound.classes.resolve import resolve_class
from mistakebound.evidence import Json
from mistakebound.learners.block_count import choose_t
from mistakebound.learners.interface import OnlineLearner
from mistakebound.learners.registry import BUILT_IN, BuiltIn
from mistakebound.learners.users.resolve import UserLearner, resolve_learner
from mistakebound.limits import require_memory, unknown, whole_number
from mistakebound_specs.certificate.reading import class_to_json
from mistakebound_specs.classes import ConceptClass
from mistakebound_specs.errors import BadInput, quoted
from mistakebound_specs.game import Tie
from mistakebound_specs.learners import Setting, setting_for

_TIES: dict[str, Tie] = {"0": 0, "1": 1, "any": "any"}


@dataclass(frozen=True)
class Problem:
    learner: BuiltIn | UserLearner
    concept_class: ConceptClass
    t: int | None = None
    tie: Tie | None = None
    params_json: str = "{}"  # the learner's arguments, as text so that they cannot change
    ignore: tuple[str, ...] = ()
    state_key: bool = False  # whether the learner says for itself which states are equal

    @property
    def n(self) -> int:
        return self.concept_class.n

    @property
    def k(self) -> int | None:
        return self.concept_class.k

    @property
    def params(self) -> Json:
        params: Json = json.loads(self.params_json)
        return params

    @property
    def setting(self) -> Setting:
        return Setting(self.concept_class, self.t or 0, self.tie or 0)

    def engines(self) -> tuple[str, ...]:
        if isinstance(self.learner, BuiltIn):
            return self.learner.engines(self.concept_class)
        return ("blackbox",)

    def build(self) -> OnlineLearner:
        """A fresh learner."""
        if isinstance(self.learner, BuiltIn):
            return self.learner.build(self.setting)
        return self.learner.build(self.n, self.k, self.params)

    def to_json(self) -> Json:
        source = self.learner.source if isinstance(self.learner, UserLearner) else None
        return {
            "learner": self.learner.name,
            **class_to_json(self.concept_class),
            "t": self.t,
            "tie": self.tie,
            "params": self.params,
            "source": source and vars(source),
            "ignore": list(self.ignore),
            "state_key": self.state_key,
        }


def make_problem(
    learner: object,
    concept_class: object = None,
    *,
    n: int | None = None,
    k: int | None = None,
    t: int | None = None,
    tie: int | str | None = None,
    params: Mapping[str, object] | None = None,
    ignore: Iterable[str] = (),
) -> Problem:
    """Check a user's arguments and fill in the defaults. Raises BadInput."""
    fields = tuple(sorted({ignore} if isinstance(ignore, str) else set(ignore)))
    if isinstance(learner, str) and ":" not in learner:
        if learner not in BUILT_IN:
            raise unknown("learner", learner, BUILT_IN, also=", or file.py:Name")
        if params or fields:
            raise BadInput(f"{learner} is built in: it takes no params and has no field to ignore")
        return _built_in_problem(BUILT_IN[learner], concept_class, n, k, t, tie)
    if concept_class is None:
        raise BadInput("your own learner needs a class: give --class, or concept_class in Python")
    if t is not None or tie is not None:
        raise BadInput("t and tie are for built-in learners; pass your own learner's as params")
    resolved = resolve_class(concept_class, n, k)
    try:
        params_json = json.dumps(dict(params or {}), sort_keys=True, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise BadInput(f"params must be JSON values, so that they can be stored: {error}") from None
    user = resolve_learner(learner)
    problem = Problem(user, resolved, params_json=params_json, ignore=fields)
    return replace(problem, state_key=user.has_state_key(problem.n, problem.k, problem.params))


def _built_in_problem(
    entry: BuiltIn, concept_class: object, n: int | None, k: int | None, t: int | None, tie: object
) -> Problem:
    specification = entry.specification
    if concept_class is None and specification.own_class is None:
        raise BadInput(f"{entry.name} needs a class: give --class, or concept_class in Python")
    resolved = resolve_class(
        specification.own_class if concept_class is None else concept_class, n, k
    )
    if t is not None:
        t = whole_number("t", t, least=1)
    elif specification.has_blocks and resolved.has_k:
        t = choose_t(resolved.n, resolved.weight)
    if tie is not None and str(tie) not in _TIES:
        raise BadInput(f"tie must be 0, 1 or any, got {quoted(tie)}")
    rule = _TIES[str(tie)] if tie is not None else 0 if specification.ties else None
    setting = setting_for(entry.name, resolved, t, rule)
    require_memory(f"{entry.name} at this size", entry.needed_bytes(setting))
    return Problem(entry, resolved, t, rule)


def make_learner(
    learner: object,
    concept_class: object = None,
    *,
    n: int | None = None,
    k: int | None = None,
    t: int | None = None,
    tie: int | None = None,
    params: Mapping[str, object] | None = None,
) -> OnlineLearner:
    """A fresh learner with `predict(x)` and `update(x, y)`.

    >>> make_learner("cover", n=8, k=2, t=4).votes([1, 0, 0, 0, 0, 0, 0, 0])
    (72, 24)
    """
    if str(tie) == "any":
        raise BadInput("a running learner needs the tie rule 0 or 1; any is for searches")
    return make_problem(learner, concept_class, n=n, k=k, t=t, tie=tie, params=params).build()
