"""Reading the index of a folder of results."""

import json
from pathlib import Path

from mistakebound.evidence import Json
from mistakebound_specs.certificate.reading import MAX_BYTES, field
from mistakebound_specs.errors import BadInput


def read_versioned(file: Path, format: str, version: int) -> Json:
    """The JSON object in a file, if it has this format and version."""
    try:
        if file.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES // 2**20} MiB")
        document = json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise BadInput(f"cannot be read as JSON: {error}") from None
    if not isinstance(document, dict) or document.get("format") != format:
        raise BadInput(f"its format is not {format}")
    if (found := field(document, "version", int)) != version:
        raise BadInput(f"its format has version {found}, and this release reads version {version}")
    return document
