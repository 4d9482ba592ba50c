"""From what a user names as a class to the class itself."""

from mistakebound.limits import unknown, whole_number
from mistakebound_specs.classes import BUILT_IN_CLASSES, ConceptClass
from mistakebound_specs.errors import BadInput


def resolve_class(concept_class: object, n: int | None, k: int | None) -> ConceptClass:
    """A class that a certificate can describe: built in, or listed as a truth table."""
    if not isinstance(concept_class, str) or concept_class not in BUILT_IN_CLASSES:
        raise unknown("class", concept_class, BUILT_IN_CLASSES)
    if n is None:
        raise BadInput(f"the class {concept_class} needs n")
    return BUILT_IN_CLASSES[concept_class](
        whole_number("n", n, least=1), None if k is None else whole_number("k", k, least=1)
    )
