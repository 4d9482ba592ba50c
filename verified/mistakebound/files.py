"""Writing files so that a reader, or a crash, never sees half of one."""

import json
import os
import uuid
from pathlib import Path

from mistakebound.evidence import Json
from mistakebound_specs.errors import BadInput

PathLike = str | os.PathLike[str]


def check_writable(path: PathLike) -> None:
    """Refuse a file that cannot be written, before the work that would fill it."""
    file = Path(path)
    if file.is_dir():
        raise BadInput(f"cannot write {file}: it is a folder")
    folder = next(parent for parent in file.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise BadInput(f"cannot write {file}: {folder} is not a writable folder")


def write_file(path: PathLike, content: str | bytes) -> None:
    file = Path(path)
    check_writable(file)
    partial = file.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content.encode() if isinstance(content, str) else content)
            partial.replace(file)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"cannot write {file}: {error.strerror}") from None


def json_text(document: Json) -> str:
    """JSON with one line for each top-level key: readable, yet compact for long evidence."""
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"
