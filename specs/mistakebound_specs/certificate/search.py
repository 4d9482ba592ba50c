"""Checking a `search` certificate: the witness, the upper bound, and what is said about them."""

import json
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
from mistakebound_specs.game import Concept, Learner, Tie, mistakes, play
from mistakebound_specs.learners import SPECIFICATIONS, Setting, setting_for

# Given a certificate's "problem", the first state of the user's learner that it names.
Supply = Callable[[Json], Learner]

DETERMINISTIC = "the learner is deterministic and its whole state is in the object"
OWN_STATE_KEY = "the learner's state_key() tells apart all states that behave differently"
MAX_INTEGERS = 10**7
MAX_BITS = 2**35
MAX_ROUNDS = 10**5  # weights and answer vectors grow longer with each round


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
    # What is cheap comes first, so that a malformed file is refused before a large state is built.
    target, examples = _read_witness(witness, concept_class)
    lower, upper = field(document, "lower", int), optional(document, "upper", int)
    argument = optional(document, "upper_argument", dict)
    stated = {key: optional(document, key, str) for key in ("status", "grade", "verdict")}
    assumed = listed(document, "assumptions", str)
    bound = _check_bound(optional(document, "bound", dict), name, setting, concept_class, problem)
    if setting is not None:
        learner = SPECIFICATIONS[name].start(setting)
    elif supply is not None:
        learner = supply(problem)
    else:
        return Rechecked(subject, (), missing=("everything: name the learner with --learner",))

    forced, loops = _replay(witness, learner, target, examples)
    require(lower == forced, f"the witness has {forced} mistakes")
    require((upper is None) == (argument is None), "an upper bound needs its argument")
    reason, theorems = "", list[str]()
    if upper is not None and argument is not None:
        require(lower <= upper and not loops, "the witness exceeds the upper bound")
        reason, theorems = check_upper(argument, upper, name, setting, learner, concept_class)

    status = "unbounded" if loops else "closed" if lower == upper else "open"
    grade = "tested" if status == "open" else "conditional" if conditions(problem) else "exact"
    verdict = None if bound is None else _verdict(bound[1], lower, upper, loops)
    for key, value in (("status", status), ("grade", grade), ("verdict", verdict)):
        require(stated[key] == value, f"the {key} should be {value}")
    needed = [DETERMINISTIC, *conditions(problem)] if setting is None else []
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
    return Rechecked(subject, tuple(checked), tuple(theorems), assumptions=tuple(needed))


def _setting(name: str, concept_class: ConceptClass, problem: Json, rounds: int) -> Setting | None:
    """The setting of a built-in learner, once it is known to be small enough. None for a user's."""
    t, tie = optional(problem, "t", int), _tie(problem)
    params, source = field(problem, "params", dict), optional(problem, "source", dict)
    only(source or {}, "file", "sha256", "neighbours", "libraries", "definition")
    if ":" in name:
        require(t is None and tie is None, "a user's learner has neither t nor a tie rule")
        return None
    if name not in SPECIFICATIONS:
        raise BadInput(f"unknown learner {quoted(name)}")
    require(not (params or source or conditions(problem)), f"{name} is built in: it has no options")
    setting = setting_for(name, concept_class, t, tie)
    _require_small(name, setting, rounds)
    return setting


def _require_small(name: str, setting: Setting, rounds: int) -> None:
    specification, cls = SPECIFICATIONS[name], setting.concept_class
    prior = specification.prior_on(cls)
    steps = integers = prior.integers(setting) if prior else 4 * setting.n
    if integers > MAX_INTEGERS or integers * (setting.n // max(setting.t, 1)) > MAX_BITS:
        raise BadInput(f"{name} at n = {setting.n} is too large to recheck in memory")
    steps += steps * setting.t // 4096  # cutting out a block costs a pass over the whole example
    if specification.runs_on == "any" and not prior:  # a round reads each member, or its whole row
        cls.require_listable()
        reads_rows = specification.upper_theorem == "littlestone"
        steps = cls.count() * (cls.domain_size() if reads_rows else 1)
    if rounds > MAX_ROUNDS:
        raise BadInput(f"the witness is too large to recheck: it has over {MAX_ROUNDS:,} rounds")
    affordable(steps * rounds, "the witness")


def _tie(problem: Json) -> Tie | None:
    if problem.get("tie") == "any":
        return "any"
    if (tie := optional(problem, "tie", int)) not in (None, 0, 1):
        raise BadInput(f"the tie rule must be 0, 1 or any, got {quoted(tie)}")
    return None if tie is None else 1 if tie else 0


def _subject(name: str, concept_class: ConceptClass, problem: Json) -> str:
    # The params stand apart, so that one called n or t cannot pass for a size.
    params = json.dumps(problem["params"], ensure_ascii=False) if problem["params"] else None
    options = {"t": problem["t"], "tie": problem["tie"], "params": params}
    shown = "".join(f", {key} = {value}" for key, value in options.items() if value is not None)
    return f"{name} on {describe_class(concept_class)}{shown}"


def _read_witness(witness: Json, concept_class: ConceptClass) -> tuple[Concept, list[int]]:
    """The target and the examples, after the checks that need no learner."""
    only(witness, "target", "examples", "labels", "predictions", "loop_start")
    target = concept_class.concept(field(witness, "target", str))
    examples = [concept_class.read(written) for written in witness["examples"]]
    labels = [target(x) for x in examples]
    require(listed(witness, "labels", int) == labels, "the labels are not the target's")
    predictions, loop_start = (
        listed(witness, "predictions", int),
        optional(witness, "loop_start", int),
    )
    require(len(predictions) == len(examples), "each example needs one prediction")
    require(0 <= (loop_start or 0) <= len(examples), "the loop starts outside the witness")
    return target, examples


def _replay(
    witness: Json, start: Learner, target: Concept, examples: list[int]
) -> tuple[int, bool]:
    """The mistakes that the witness forces, and whether it ends in a loop with a mistake."""
    labels, loop_start = witness["labels"], witness["loop_start"]
    cut = len(examples) if loop_start is None else loop_start
    on_stem, entry = play(start, target, examples[:cut])
    on_loop, end = play(entry, target, examples[cut:])
    predictions = on_stem + on_loop
    require(witness["predictions"] == predictions, "the learner predicts otherwise")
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
