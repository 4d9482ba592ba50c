"""Any text as ASCII that pdflatex and bibtex print as it is, with no package loaded."""

import re
import unicodedata

from mistakebound.publishing.paper.citation import Entry, render
from mistakebound.publishing.paper.mathematics import CHOOSE, relation, typeset
from mistakebound_specs.errors import printable

_IN_MATH_MODE = {
    letter: rf"\ensuremath{{\{name}}}"
    for letter, name in zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ≤≥≠×·±∞∈⊕∧∨¬→",
        """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
        tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega
        leq geq neq times cdot pm infty in oplus wedge vee neg rightarrow""".split(),  # noqa: SIM905
        strict=True,
    )
}
_LETTERS = dict(
    zip("ßøØłŁæÆœŒı", ["ss", "o", "O", "l", "L", "ae", "AE", "oe", "OE", "i"], strict=True)
)
_SPELLINGS = {
    **_IN_MATH_MODE,
    **{letter: rf"{{\{name}}}" for letter, name in _LETTERS.items()},
    **{sign: f"\\{sign}" for sign in "%&#$"},
    # Only the typewriter font has these in every encoding. BibTeX would count an escaped brace.
    **{sign: rf"{{\ttfamily\char{ord(sign)}}}" for sign in '\\{}_~^"|'},
    "<": r"\ensuremath{<}",
    ">": r"\ensuremath{>}",
    "`": r"\`{}",
    "“": "``",
    "”": "''",
    "’": "'",
    "–": "--",
    "—": "---",
    "−": r"\ensuremath{-}",
    "′": r"\ensuremath{'}",
    "²": r"\textsuperscript{2}",
    "³": r"\textsuperscript{3}",
}
_ACCENTS = dict(  # from a combining mark to its command
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
_NOT_IN_TYPEWRITER = re.compile("[łŁ]|\u0307|\u030b")
_LIGATURE = re.compile(r"([-',])(?=\1)")
_BREAK_EVERY = 20


def to_tex(text: Entry) -> str:
    return render(text, _prose, _code, _math, _expression)


def _prose(text: str) -> str:
    parts = re.split("(<=|>=)", text)
    return "".join(_math(part) if part in ("<=", ">=") else _escape(part) for part in parts)


def _code(text: str) -> str:
    """A long name may break across lines, though without a hyphen."""
    composed = unicodedata.normalize("NFC", text)
    parts = (composed[i : i + _BREAK_EVERY] for i in range(0, len(composed), _BREAK_EVERY))
    return r"\texttt{" + r"\allowbreak{}".join(map(_escape, parts)) + "}"


def _math(text: str) -> str:
    return f"${relation(text)}$"


def _expression(text: str) -> str:
    formula = typeset(text, CHOOSE)
    return _code(text) if formula is None else f"${formula}$"


def _escape(text: str) -> str:
    # TeX would join -- or two quotes. NUL marks the gap, since "{}" would be escaped in its turn.
    apart = _LIGATURE.sub("\\1\0", printable(unicodedata.normalize("NFC", text)))
    return "".join(map(_character, apart)).replace("\0", "{}")


def _character(character: str) -> str:
    """A character that the standard fonts lack is shown as its code point."""
    parts = unicodedata.normalize("NFD", character)
    base, marks = parts[0], parts[1:]
    if character in _SPELLINGS or character.isascii():
        spelled = _SPELLINGS.get(character, character)
    elif base.isascii() and base.isalpha() and all(mark in _ACCENTS for mark in marks):
        spelled = r"\i" if base == "i" and "\u0323" not in marks else base
        for mark in marks:
            spelled = rf"{{\{_ACCENTS[mark]}{{{spelled}}}}}"
    else:
        return f"{{[U+{ord(character):04X}]}}"
    return rf"\textrm{{{spelled}}}" if _NOT_IN_TYPEWRITER.search(parts) else spelled
