"""The fields of a learner by name, such as `optimizer.n_iterations` or `experts.0.rounds`."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mistakebound.programs.freezing import ATOMS, own_dict, slots_of

_DEEPEST = 5


def members(holder: Any) -> dict[str, Any]:
    """An object's attributes, a dict's items under words, or a list's items under numbers."""
    if isinstance(holder, type) or type(holder) in ATOMS:
        return {}
    found = dict(own_dict(holder))
    for slot in slots_of(holder):
        with suppress(AttributeError):
            found[slot.__name__] = slot.__get__(holder)
    if isinstance(holder, dict):
        found |= {k: v for k, v in holder.items() if isinstance(k, str) and k.isidentifier()}
    if isinstance(holder, list | tuple):
        found |= {str(i): item for i, item in enumerate(holder) if _has_attributes(item)}
    return found


def _has_attributes(value: object) -> bool:
    return bool(own_dict(value) or slots_of(value)) and not _is_fraction(value)


def _is_fraction(value: object) -> bool:
    """It is one number, though it keeps its two parts in fields."""
    return hasattr(value, "denominator")


def all_fields(holder: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Every field with its name, each before the fields inside it."""
    for name, value in members(holder).items():
        yield prefix + name, value
        if prefix.count(".") < _DEEPEST and not _is_fraction(value):
            yield from all_fields(value, f"{prefix}{name}.")


def _holder_of(root: Any, field: str) -> tuple[Any, str]:
    """The object that would hold the field, and the field's last name."""
    *way, name = field.split(".")
    for part in way:
        root = members(root).get(part)
    return root, name


def field_of(root: Any, field: str) -> list[Any]:
    """A list of its value, or an empty one if it is not there."""
    holder, name = _holder_of(root, field)
    return [found[name]] if name in (found := members(holder)) else []


def swap(root: Any, field: str, new: object) -> list[object]:
    """Put `new` in a field. Return a list of its old value, or an empty one if it is not there."""
    holder, name = _holder_of(root, field)
    if name not in (found := members(holder)) or isinstance(holder, tuple):
        return []
    if name in own_dict(holder):
        own_dict(holder)[name] = new
    elif isinstance(holder, dict):
        holder[name] = new
    elif isinstance(holder, list):
        holder[int(name)] = new
    else:
        object.__setattr__(holder, name, new)
    return [found[name]]
