"""The exceptions that mistakebound raises. Each message is one line that names the cause."""


class MistakeboundError(Exception):
    """The root of every error that mistakebound raises on purpose."""


class BadInput(MistakeboundError, ValueError):
    """An argument or a file cannot be used."""


class Incalculable(BadInput):
    """A formula may well have a value, but not one that can be worked out with certainty."""


class InconsistentLabels(MistakeboundError, ValueError):
    """The labels given to a learner fit no target."""


class FalseCertificate(MistakeboundError):
    """A certificate does not show what it claims."""


def quoted(value: object, width: int = 60) -> str:
    """A user's value as it appears in a message: on one line, escaped and not too long."""
    text = repr(value)
    return text if len(text) <= width else text[: width - 3] + "..."


def printable(text: str) -> str:
    """One line of text with control characters spelled out, so that none reaches a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
