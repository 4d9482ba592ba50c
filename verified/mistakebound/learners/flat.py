"""A short cut for the usual learner, whose fields are numbers, arrays and containers of numbers.

A signature is several times quicker to take than a frozen value. If a flat object and any other
object have one signature, then both freeze to one value, so that can be looked up.
"""

import marshal
from collections.abc import Callable, Container, Hashable
from typing import Any

import numpy as np

from mistakebound.learners.freezing import ATOMS, is_pure_python, slots_of

_LEAVES = ATOMS | {np.dtype(code).type for code in "?bhilqBHILQefdFD"}
_MUTABLE = (np.ndarray, list, set, dict)


def is_flat(learner: object) -> bool:
    """It depends only on what the signature holds."""
    kind: Any = type(learner)
    if not is_pure_python(kind) or slots_of(learner) or not kind.__dictoffset__:
        return False
    return all(map(_is_flat_field, vars(learner).values()))


def _is_flat_field(value: Any) -> bool:
    kind = type(value)
    if kind is np.ndarray:
        flags = value.flags
        return value.dtype.kind in "biufc" and all((flags.owndata, flags.carray))
    if kind in (list, tuple, set, dict):
        leaves = [*value, *value.values()] if kind is dict else value
        return _LEAVES.issuperset(map(type, leaves))
    return kind in _LEAVES


def signature(learner: Any, pinned: Container[int]) -> Hashable:
    """None if there is none. marshal writes the contents, and the rest is what it leaves out."""
    try:
        fields = learner.__dict__
        parts: list[object] = [type(learner), marshal.dumps(fields, 2)]
    except (AttributeError, ValueError):
        return None
    mutable = []
    for value in fields.values():
        parts.append(kind := type(value))
        if kind in ATOMS:
            continue
        if kind is np.ndarray:
            parts += value.dtype, value.shape, value.flags.num
        elif kind is dict:
            parts += *map(type, value), *map(type, value.values())
        elif kind is list or kind is set or kind is tuple:
            parts += map(type, value)
        if kind in _MUTABLE:
            if (identity := id(value)) in mutable or identity in pinned:
                return None
            mutable.append(identity)
    return tuple(parts)


def copier(learner: object) -> Callable[[], Any]:
    """Makes copies of a flat object that has a signature."""
    kind, fields = type(learner), vars(learner)
    mutable = [name for name, value in fields.items() if type(value) in _MUTABLE]

    def copy() -> Any:
        new = object.__new__(kind)
        copied = new.__dict__
        copied.update(fields)
        for name in mutable:
            copied[name] = fields[name].copy()
        return new

    return copy
