"""`recheck`, for a certificate or a folder from `prove`. Only the folder loads a solver."""

from contextlib import suppress
from pathlib import Path

from mistakebound.runtime.files import PathLike
from mistakebound.runtime.limits import Progress, silent
from mistakebound.search.recheck import recheck as recheck_certificate
from mistakebound_specs.checker.reading import Rechecked
from mistakebound_specs.errors import BadInput

FORMAT, INDEX = "mistakebound-proof", "proof.json"


def is_proof_folder(path: PathLike) -> bool:
    """Whether this names a folder from `prove`, or the index in one."""
    with suppress(OSError, ValueError):
        if (Path(path) / INDEX).is_file():
            return True
        if Path(path).name == INDEX and Path(path).is_file():
            with Path(path).open("rb") as file:
                return FORMAT.encode() in file.read(100)  # the format is its first field
    return False


def recheck(
    path: PathLike,
    *,
    learner: object = None,
    solver: str | None = None,
    progress: Progress = silent,
) -> Rechecked:
    """Validate a stored result. Raises FalseCertificate if it fails, and BadInput if malformed.

    A proof is made again with Z3. With `solver="cvc5"`, that checks every obligation as well.
    """
    if is_proof_folder(path):
        from mistakebound.proving.recheck import recheck_proof

        return recheck_proof(path, learner=learner, solver=solver or "z3").rechecked
    if solver is not None:
        raise BadInput("it is no folder from prove, and nothing else is rechecked with a solver")
    return recheck_certificate(path, learner=learner, progress=progress)
