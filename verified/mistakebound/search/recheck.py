"""`recheck` from Python, and the bridge that lets the checker step a user's learner."""

from mistakebound.files import PathLike
from mistakebound_specs.certificate import check
from mistakebound_specs.certificate.reading import Rechecked, load
from mistakebound_specs.certificate.search import Supply


def supply_of(learner: object) -> Supply | None:
    """What the checker needs to play a user's learner."""
    if learner is None:
        return None
    raise NotImplementedError


def recheck(path: PathLike, *, learner: object = None) -> Rechecked:
    """Validate a certificate. Raises FalseCertificate if it fails, and BadInput if malformed."""
    return check(load(path), supply_of(learner))
