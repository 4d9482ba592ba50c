"""Reading a certificate, which nobody vouches for: limits first, then fields by exact type."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from mistakebound_specs.classes import BUILT_IN_CLASSES, ConceptClass, CubeTable, PointTable
from mistakebound_specs.errors import BadInput, FalseCertificate, quoted

FORMAT = "mistakebound-certificate"
VERSION = 1
MAX_BYTES = 64 * 2**20
MAX_NAME = 1000
MAX_STEPS = 2 * 10**9  # elementary steps of checking, estimated before they are taken

Json = dict[str, Any]
T = TypeVar("T")


@dataclass(frozen=True)
class Rechecked:
    """What a recheck established. With anything `missing`, the certificate is undecided."""

    subject: str
    checked: tuple[str, ...]
    relies_on: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()


def load(path: str | os.PathLike[str]) -> Json:
    """The certificate in a file, if it has a format and version that this release knows."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise BadInput(f"larger than the limit of {MAX_BYTES // 2**20} MiB")
    try:
        document = json.loads(data, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise BadInput("nested too deeply to be a certificate") from None
    except ValueError as error:
        raise BadInput(f"not valid JSON: {str(error)[:120]}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise BadInput("not a mistakebound certificate; write one with --out")
    if (version := field(document, "version", int)) != VERSION:
        advice = "; upgrade mistakebound to read it" if version > VERSION else ""
        raise BadInput(f"format version {quoted(version)} is not version {VERSION}{advice}")
    if not re.fullmatch(r"[0-9][0-9a-z.+]{0,30}", field(document, "tool", str)):
        raise BadInput('the field "tool" must be a version number')
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    """A repeated key would let a reader see one claim and the checker another."""
    if len(fields := dict(pairs)) != len(pairs):
        raise ValueError("a key is repeated")
    return fields


def field(document: Json, key: str, expected: type[T]) -> T:
    if key not in document:
        raise BadInput(f'the field "{key}" is missing')
    return typed(document[key], expected, f'the field "{key}"')


def optional(document: Json, key: str, expected: type[T]) -> T | None:
    return None if document.get(key, ...) is None else field(document, key, expected)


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


def require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise FalseCertificate(otherwise)


def affordable(steps: int, what: str) -> None:
    if steps > MAX_STEPS:
        raise BadInput(f"{what} is too large to recheck: it takes over {MAX_STEPS:,} steps")


CLASS_KEYS = ("class", "n", "k", "table")


def class_to_json(concept_class: ConceptClass) -> Json:
    table = None
    if isinstance(concept_class, CubeTable):
        table = {"kind": concept_class.kind, "rows": dict(concept_class.rows)}
    return {"class": concept_class.name, "n": concept_class.n, "k": concept_class.k, "table": table}


def class_from_json(problem: Json) -> ConceptClass:
    name, n, k = field(problem, "class", str), field(problem, "n", int), optional(problem, "k", int)
    if (table := optional(problem, "table", dict)) is None:
        if name not in BUILT_IN_CLASSES:
            raise BadInput(f"unknown class {quoted(name)}")
        return BUILT_IN_CLASSES[name](n, k)
    only(table, "kind", "rows")
    table_class = {c.kind: c for c in (CubeTable, PointTable)}.get(field(table, "kind", str))
    if table_class is None or not re.search(r"[.:]", name):
        raise BadInput("a table needs a known kind, and the name of a file or module:Name")
    if len(name) > MAX_NAME:
        raise BadInput(f"the name of the class is longer than {MAX_NAME} characters")
    rows = field(table, "rows", dict).items()
    return table_class(n, k, name, tuple((c, typed(row, str, "a row")) for c, row in rows))


def describe_class(concept_class: ConceptClass) -> str:
    k = "" if concept_class.k is None else f", k = {concept_class.k}"
    listed_here = " (as listed in the certificate)" if isinstance(concept_class, CubeTable) else ""
    if k and not listed_here and not concept_class.has_k:
        k += " (which does not restrict the class)"
    return f"{concept_class.name}{listed_here} with n = {concept_class.n}{k}"
