"""Reading JSON that nobody vouches for: each field by its exact type, and no field unread."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

from mistakebound_specs.errors import BadInput, quoted

Json = dict[str, Any]
T = TypeVar("T")

MAX_DIGITS = 100_000  # in a fraction, above or below the line
MAX_NAME = 1000  # characters, of a learner or a class


def field(document: Json, key: str, expected: type[T]) -> T:
    return typed(present(document, key), expected, f'the field "{key}"')


def present(document: Json, key: str) -> Any:
    if key not in document:
        raise BadInput(f'the field "{key}" is missing')
    return document[key]


def optional(document: Json, key: str, expected: type[T]) -> T | None:
    return None if present(document, key) is None else field(document, key, expected)


def listed(document: Json, key: str, expected: type[T]) -> list[T]:
    return [typed(item, expected, f'each item of "{key}"') for item in field(document, key, list)]


def typed(value: Any, expected: type[T], what: str) -> T:
    """The type must match exactly, so that neither true nor 1.0 passes for 1."""
    if type(value) is not expected:
        raise BadInput(f"{what} must be of type {expected.__name__}, not {type(value).__name__}")
    return value


def only(document: Json, *keys: str) -> None:
    """Refuse fields that would go unchecked."""
    if extra := document.keys() - set(keys):
        raise BadInput(f"the field {quoted(min(extra))} is not part of the format")


def number_to_json(number: int | Fraction) -> int | str:
    """A whole number as itself, and any other as a string such as "103/90"."""
    if number.denominator == 1:
        return number.numerator
    return f"{Decimal(number.numerator)}/{Decimal(number.denominator)}"  # str() stops at 4,300


def number_from_json(value: Any, what: str) -> int | Fraction:
    if type(value) is int:
        return value
    digits = f"[1-9][0-9]{{0,{MAX_DIGITS}}}"
    if type(value) is not str or not (found := re.fullmatch(f"(-?{digits})/({digits})", value)):
        raise BadInput(f'{what} must be of type int, or a fraction such as "103/90"')
    return Fraction(int(Decimal(found[1])), int(Decimal(found[2])))


def number(document: Json, key: str) -> int | Fraction:
    return number_from_json(present(document, key), f'the field "{key}"')


def numbers(document: Json, key: str) -> list[int | Fraction]:
    return [number_from_json(item, f'each item of "{key}"') for item in field(document, key, list)]
