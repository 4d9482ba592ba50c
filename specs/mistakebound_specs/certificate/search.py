"""Checking a `search` certificate: the witness, the upper bound, and what is said about them."""

from collections.abc import Callable

from mistakebound_specs.certificate.reading import (
    CLASS_KEYS,
    Json,
    Rechecked,
    affordable,
    class_from_json,
    describe_class,
    field,
    listed,
    only,
    optional,
    require,
)
from mistakebound_specs.certificate.upper import check_upper
from mistakebound_specs.classes import ConceptClass
from mistakebound_specs.errors import BadInput, quoted
from mistakebound_specs.expressions import floor_of
from mistakebound_specs.game import Learner, Tie, mistakes, play
from mistakebound_specs.learners import SPECIFICATIONS, Setting, setting_for

# Given a certificate's "problem", the first state of the user's learner that it names.
Supply = Callable[[Json], Learner]

DETERMINISTIC = "the learner is deterministic and its whole state is in the object"
OWN_STATE_KEY = "the learner's state_key() tells apart all states that behave differently"
MAX_INTEGERS = 10**7
MAX_BITS = 2**35


def ignoring(name: str) -> str:
    return f"the ignored field {name} has no effect on the learner's behaviour"


def conditions(problem: Json) -> list[str]:
    """The unchecked assumptions that make a result conditional."""
    own_key = [OWN_STATE_KEY] if field(problem, "state_key", bool) else []
    return [*map(ignoring, listed(problem, "ignore", str)), *own_key]


def check_search(document: Json, supply: Supply | None) -> Rechecked:
    only(
        document,
        *("format", "version", "tool", "kind", "problem", "remarks", "bound", "upper_argument"),
        *("status", "lower", "upper", "grade", "verdict", "assumptions", "witness"),
    )
    problem = field(document, "problem", dict)
    only(problem, *CLASS_KEYS, "learner", "t", "tie", "params", "source", "ignore", "state_key")
    name, concept_class = field(problem, "learner", str), class_from_json(problem)
    witness = field(document, "witness", dict)
    setting = _setting(name, concept_class, problem, len(field(witness, "examples", list)))
    subject = _subject(name, concept_class, problem)
    if setting is not None:
        learner = SPECIFICATIONS[name].start(setting)
    elif supply is not None:
        learner = supply(problem)
    else:
        return Rechecked(subject, (), missing=("everything: name the learner with --learner",))

    lower, loops = _check_witness(witness, learner, concept_class)
    require(field(document, "lower", int) == lower, f"the witness has {lower} mistakes")
    upper, argument = optional(document, "upper", int), optional(document, "upper_argument", dict)
    require((upper is None) == (argument is None), "an upper bound needs its argument")
    reason, theorems = "", list[str]()
    if upper is not None and argument is not None:
        require(lower <= upper and not loops, "the witness exceeds the upper bound")
        reason, theorems = check_upper(argument, upper, name, setting, learner, concept_class)

    status = "unbounded" if loops else "closed" if lower == upper else "open"
    grade = "tested" if status == "open" else "conditional" if conditions(problem) else "exact"
    bound = _check_bound(optional(document, "bound", dict), name, setting, concept_class, problem)
    verdict = None if bound is None else _verdict(bound[1], lower, upper, loops)
    for key, value in (("status", status), ("grade", grade), ("verdict", verdict)):
        require(optional(document, key, str) == value, f"the {key} should be {value}")
    needed = [DETERMINISTIC, *conditions(problem)] if setting is None else []
    assumed = listed(document, "assumptions", str)
    require(set(needed) <= set(assumed) <= {DETERMINISTIC, *needed}, "the assumptions are wrong")

    checked = [f"The witness forces {lower} mistakes."]
    if loops:
        checked.append("Its loop has a mistake and returns to the same state: no bound holds.")
    if upper is not None:
        checked.append(f"No target and sequence force more than {upper}, by {reason}.")
    value = {"unbounded": "unbounded", "closed": str(lower), "open": "not determined"}[status]
    checked.append(f"The worst case is {value} (grade: {grade}).")
    if bound is not None:
        checked.append(f"The bound {bound[0]} allows {bound[1]} mistakes. Verdict: {verdict}.")
    return Rechecked(subject, tuple(checked), (*theorems, *(f"assumed: {a}" for a in needed)))


def _setting(name: str, concept_class: ConceptClass, problem: Json, rounds: int) -> Setting | None:
    """The setting of a built-in learner, once it is known to be small enough. None for a user's."""
    t, tie = optional(problem, "t", int), _tie(problem)
    params, source = field(problem, "params", dict), optional(problem, "source", dict)
    if ":" in name:
        require(t is None and tie is None, "a user's learner has neither t nor a tie rule")
        return None
    if name not in SPECIFICATIONS:
        raise BadInput(f"unknown learner {quoted(name)}")
    require(not (params or source or conditions(problem)), f"{name} is built in: it has no options")
    setting = setting_for(name, concept_class, t, tie)
    prior = SPECIFICATIONS[name].prior_on(concept_class)
    integers = prior.integers(setting) if prior else 4 * setting.n
    if integers > MAX_INTEGERS or integers * (setting.n // max(setting.t, 1)) > MAX_BITS:
        raise BadInput(f"{name} at n = {setting.n} is too large to recheck in memory")
    affordable(integers * rounds, "the witness")
    return setting


def _tie(problem: Json) -> Tie | None:
    if problem.get("tie") == "any":
        return "any"
    if (tie := optional(problem, "tie", int)) not in (None, 0, 1):
        raise BadInput(f"the tie rule must be 0, 1 or any, got {quoted(tie)}")
    return None if tie is None else 1 if tie else 0


def _subject(name: str, concept_class: ConceptClass, problem: Json) -> str:
    options = {"t": problem["t"], "tie": problem["tie"], **problem["params"]}
    shown = "".join(f", {key} = {value}" for key, value in options.items() if value is not None)
    return f"{name} on {describe_class(concept_class)}{shown}"


def _check_witness(witness: Json, start: Learner, concept_class: ConceptClass) -> tuple[int, bool]:
    """The mistakes that the witness forces, and whether it ends in a loop with a mistake."""
    only(witness, "target", "examples", "labels", "predictions", "loop_start")
    target = concept_class.concept(field(witness, "target", str))
    examples = [concept_class.read(written) for written in witness["examples"]]
    labels = [target(x) for x in examples]
    require(listed(witness, "labels", int) == labels, "the labels are not the target's")
    loop_start = optional(witness, "loop_start", int)
    cut = len(examples) if loop_start is None else loop_start
    require(0 <= cut <= len(examples), "the loop starts outside the witness")
    on_stem, entry = play(start, target, examples[:cut])
    on_loop, end = play(entry, target, examples[cut:])
    predictions = on_stem + on_loop
    require(listed(witness, "predictions", int) == predictions, "the learner predicts otherwise")
    if loop_start is not None:
        require(entry == end, "the loop does not return to the state where it began")
        require(mistakes(on_loop, labels[cut:]) > 0, "the loop has no mistake")
    return mistakes(predictions, labels), loop_start is not None


def _check_bound(
    bound: Json | None, name: str, setting: Setting | None, cls: ConceptClass, problem: Json
) -> tuple[str, int] | None:
    """The bound's expression and its floor, recomputed from the parameters."""
    if bound is None:
        return None
    only(bound, "expression", "limit", "published")
    expression = field(bound, "expression", str)
    if not field(bound, "published", bool):
        limit = floor_of(expression, {"n": cls.n, "k": cls.k, "t": problem["t"]})
    else:
        require(setting is not None, "a user's learner has no published bound")
        assert setting is not None
        specification = SPECIFICATIONS[name]
        applies = specification.has_bound_on(cls) and expression == specification.formula
        require(applies, f"that is not the published bound of {name} on this class")
        limit = specification.bound(setting)
    require(field(bound, "limit", int) == limit, f"the bound allows {limit} mistakes")
    return expression, limit


def _verdict(limit: int, lower: int, upper: int | None, loops: bool) -> str:
    if loops or lower > limit:
        return "refuted"
    if upper is None or upper > limit:
        return "undecided"
    return "tight" if lower == limit else "holds"
