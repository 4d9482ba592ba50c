"""A bound written as arithmetic, such as `2 + 3*k*(1 + log2(n))`. It is parsed, never run."""

import ast
import math
import warnings
from collections.abc import Callable, Mapping
from fractions import Fraction

from mistakebound_specs import reals
from mistakebound_specs.errors import BadInput, quoted
from mistakebound_specs.reals import Real

MAX_LENGTH = 300
MAX_DIGITS = 4300  # Python neither prints nor reads a longer integer


def floor_of(expression: str, variables: Mapping[str, int | None]) -> int:
    """The exact floor of an expression. A variable that is None has no value here.

    >>> floor_of("2 + 3*k*(1 + log2(n))", {"n": 5, "k": 2})
    21
    """
    try:
        if len(expression) > MAX_LENGTH:
            raise ValueError(f"it is longer than {MAX_LENGTH} characters")
        if "#" in expression:  # what follows it would be printed with the bound, and not counted
            raise ValueError("# is not supported")
        source = " ".join(expression.split()).replace("^", "**")
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval")
        floor = reals.floor(_value(tree.body, source, variables))
        if abs(floor) >= 10**MAX_DIGITS:
            raise ArithmeticError("its value is too large")
        return floor
    except (SyntaxError, MemoryError, RecursionError):
        cause = "it is not arithmetic such as 2*k*(1 + log2(n))"
    except (ArithmeticError, ValueError) as error:
        cause = str(error)
    raise BadInput(f"cannot use the bound {quoted(expression)}: {cause}")


def _binomial(a: Real, b: Real) -> Real:
    top, bottom = a.rational(), b.rational()
    if top is None or bottom is None or top % 1 or bottom % 1 or min(top, bottom) < 0:
        raise ValueError("C takes whole numbers that are not negative")
    if min(bottom, top - bottom) * int(top).bit_length() > 200_000:
        raise ArithmeticError("a number in it is too large")
    return reals.rational(math.comb(int(top), int(bottom)))


def _least(a: Real, b: Real) -> Real:
    if a.high <= b.low or b.high <= a.low:
        return a if a.high <= b.low else b
    return Real(min(a.low, b.low), min(a.high, b.high), None)


UNARY: dict[str, Callable[[Real], Real]] = {
    "log2": lambda a: reals.divide(reals.ln(a), reals.ln(reals.rational(2))),
    "ln": reals.ln,
    "exp": reals.exp,
    "sqrt": lambda a: reals.power(a, reals.rational(Fraction(1, 2))),
    "floor": lambda a: reals.rational(reals.floor(a)),
    "ceil": lambda a: reals.rational(-reals.floor(reals.negate(a))),
}
BINARY: dict[str, Callable[[Real, Real], Real]] = {
    "C": _binomial,
    "comb": _binomial,
    "binomial": _binomial,
    "min": _least,
    "max": lambda a, b: reals.negate(_least(reals.negate(a), reals.negate(b))),
}
OPERATORS: dict[type[ast.operator], Callable[[Real, Real], Real]] = {
    ast.Add: reals.add,
    ast.Sub: lambda a, b: reals.add(a, reals.negate(b)),
    ast.Mult: reals.multiply,
    ast.Div: reals.divide,
    ast.FloorDiv: lambda a, b: UNARY["floor"](reals.divide(a, b)),
    ast.Pow: reals.power,
}


def _value(node: ast.expr, source: str, variables: Mapping[str, int | None]) -> Real:
    def value(child: ast.expr) -> Real:
        return _value(child, source, variables)

    text = ast.get_source_segment(source, node) or ""
    match node:
        case ast.Constant() if text.replace(".", "", 1).isdecimal():
            return reals.rational(Fraction(text))  # from the text, so that 0.1 is one tenth
        case ast.Name(id="e"):
            return reals.exp(reals.rational(1))
        case ast.Name(id=name):
            if (number := variables.get(name)) is None:
                known = ", ".join(v for v in variables if variables[v] is not None)
                raise ValueError(f"{name} has no value here; it may use {known}")
            return reals.rational(number)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return reals.negate(value(operand))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            return OPERATORS[type(op)](value(left), value(right))
        case ast.Call(func=ast.Name(id="log")):
            raise ValueError("log has no base; write log2 or ln")
        case ast.Call(func=ast.Name(id=name), args=[a], keywords=[]) if name in UNARY:
            return UNARY[name](value(a))
        case ast.Call(func=ast.Name(id=name), args=[a, b], keywords=[]) if name in BINARY:
            return BINARY[name](value(a), value(b))
    raise ValueError(
        f"{quoted(text)} is not supported; use decimals, + - * / // **, "
        + ", ".join([*(f"{name}(a)" for name in UNARY), "C(a, b), min(a, b) and max(a, b)"])
    )
