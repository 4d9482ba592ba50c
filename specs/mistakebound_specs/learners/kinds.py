"""Reading a learner from a stored problem. Nothing that the problem names is run."""

from collections.abc import Callable

from mistakebound_specs.errors import BadInput, quoted
from mistakebound_specs.fields import MAX_NAME, Json, field, optional, present
from mistakebound_specs.learners.built_in import BUILT_IN
from mistakebound_specs.learners.definition import LEARNER_KEYS, Definition
from mistakebound_specs.learners.program import Program
from mistakebound_specs.learners.rules import Rule
from mistakebound_specs.learners.subspaces import Subspaces

# By the "kind" of a problem's "definition". Each is given the learner's name and the problem.
_READERS: dict[str, Callable[[str, Json], Definition]] = {
    "program": Program.from_json,
    "rule": Rule.from_json,
    "subspaces": Subspaces.from_json,
}


def definition_from_json(problem: Json) -> Definition:
    name, definition = field(problem, "learner", str), optional(problem, "definition", dict)
    if definition is None and name in BUILT_IN:
        learner: Definition = BUILT_IN[name]
    elif definition is None or ":" not in name or len(name) > MAX_NAME:
        raise BadInput(f"unknown learner {quoted(name)}")
    elif (kind := field(definition, "kind", str)) in _READERS:
        learner = _READERS[kind](name, problem)
    else:
        raise BadInput(f"unknown kind of learner {quoted(kind)}")
    written = learner.to_json()
    for key in LEARNER_KEYS:  # so that no field goes unread
        if present(problem, key) != written[key]:
            raise BadInput(f'the field "{key}" does not fit the learner {name}')
    return learner
