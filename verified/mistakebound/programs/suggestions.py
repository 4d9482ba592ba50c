"""The line of `adapt` that a learner needs. Each candidate is played, and the best learner wins."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from mistakebound.programs.adapters import AdaptedFactory, adapt, defined_by
from mistakebound.programs.resolve import builder, parameters_of, program_of
from mistakebound.programs.shapes import FORMS, Shape
from mistakebound.programs.trials import trial, trial_lives
from mistakebound_specs.errors import BadInput
from mistakebound_specs.game import Loss, Move
from mistakebound_specs.problem import Problem

_ASKING = ("predict", "predict_one", "classify", "guess", "decide", "forward", "output", "__call__")
_TEACHING = ("update", "partial_fit", "learn_one", "learn", "train", "observe", "step", "fit")
_SIGNS = (-1, 1)
_CONVENTIONS: list[dict[str, Any]] = [
    {},
    {"labels": _SIGNS},
    {"predictions": _SIGNS},
    {"labels": _SIGNS, "predictions": (0, 1)},
    {"labels": _SIGNS, "tie": 0},
    {"predictions": _SIGNS, "tie": 0},
]
# Each trial game shows a few examples over and over, which whatever learns gets right in the end.
_LIVES, _EXAMPLES, _LAPS = 4, 8, 12
_MOST_LATE_MISTAKES = 1


def suggestion(problem: Problem, failed_on: list[Move] | None = None) -> str | None:
    """Completes a message about a fault, if some line makes the learner run and learn."""
    factory = program_of(problem).code.loaded.value
    if isinstance(factory, AdaptedFactory) and factory.wrap is None:
        factory = factory.factory
    tried: list[tuple[tuple[Loss, Loss], dict[str, Any]]] = []
    with suppress(BadInput):
        for options in _candidates(builder(factory, problem, None)()[0], problem):
            with suppress(BadInput):
                build = builder(adapt(factory, **options), problem, None)
                trial(build, problem, [failed_on or []])
                tried.append((_mistakes(build, problem), options))
    if not tried:
        return None
    (late, _), options = min(tried, key=lambda pair: pair[0])
    if not options or late > _MOST_LATE_MISTAKES:
        return None
    keywords = ", ".join(f"{name}={value!r}".replace("'", '"') for name, value in options.items())
    other = ' (tie="any" counts a 0 as a mistake)' * ("tie" in options)
    other += ' (refit="all" keeps every example)' * ("refit" in options)
    return f"it runs and learns as adapt({defined_by(factory).__name__}, {keywords}){other}"


def require_usual_labels(problem: Problem) -> None:
    """Told 0 for -1, a learner on signs never gets to predict -1, and merely seems not to learn."""
    program = program_of(problem)
    if program.shape is None or program.shape.labels != (0, 1) or program.probability:
        return

    def learns(shape: Shape) -> bool:
        with suppress(BadInput):
            late, _ = _mistakes(builder(program.code.loaded.value, problem, shape), problem)
            return late <= _MOST_LATE_MISTAKES
        return False

    signed = replace(program.shape, labels=_SIGNS, tie=0)
    predicts_bits = replace(signed, predictions=(0, 1), tie=None)
    if learns(signed) and not learns(predicts_bits) and not learns(program.shape):
        raise BadInput(f"the learner seems to take labels of -1 and +1: {suggestion(problem)}")


def _mistakes(build: Callable[[], tuple[Any, Shape]], problem: Problem) -> tuple[Loss, Loss]:
    """Those in the last laps, and all of them."""
    laps = trial_lives(problem, _LIVES, _EXAMPLES)
    losses, _ = trial(build, problem, [lap * _LAPS for lap in laps])
    return sum(sum(life[-len(laps[0]) :]) for life in losses), sum(map(sum, losses))


def _candidates(inner: object, problem: Problem) -> Iterator[dict[str, Any]]:
    """The simplest come first, and win a draw."""
    asking, teaching = _methods(inner, _ASKING, (1,)), _methods(inner, _TEACHING, (2, 3))
    updates: list[dict[str, Any]] = []
    for name in teaching:
        named: dict[str, Any] = {} if name == "update" else {"update": name}
        named |= {"with_prediction": True} if _needed(getattr(inner, name)) == 3 else {}
        if name == "fit":
            updates.append({"refit": "mistakes"})
        updates += [named, named | {"label_first": True}]
    forms = [form for form in FORMS if form != "index"]
    forms += ["index"] * problem.concept_class.over_points
    for ask, update, form, convention in product(asking[:2], updates, forms, _CONVENTIONS):
        ask_options = {} if ask == "predict" else {"predict": ask}
        yield ask_options | update | convention | ({} if form == "array" else {"x": form})


def _methods(inner: object, usual: tuple[str, ...], counts: tuple[int, ...]) -> list[str]:
    """Those with a usual name, or else any that take the right number of arguments."""
    public = [name for name in dir(type(inner)) if not name.startswith("_")]
    methods = [name for name in public if inspect.isfunction(getattr(type(inner), name))]
    named = [name for name in usual if callable(getattr(inner, name, None))]
    return named or [name for name in methods if _needed(getattr(inner, name)) in counts]


def _needed(method: Callable[..., object]) -> int:
    return sum(p.default is p.empty for p in parameters_of(method).values())
