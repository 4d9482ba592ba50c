"""Mistake bounds in exact integer arithmetic. Logarithms are base 2.

Mistakes are whole, so each function returns the floor of the bound that it is named for.
"""

from math import comb

from mistakebound_specs.parities import half, par_size


def floor_log2(m: int) -> int:
    return m.bit_length() - 1


def ceil_log2(m: int) -> int:
    return (m - 1).bit_length()


def potential(total: int, least_weight: int) -> int:
    """floor(log(total / least weight of a surviving member of the class))."""
    return floor_log2(total // least_weight)


def cover(n: int, k: int, t: int) -> int:
    """Theorem 2.1: k ceil(n/t) + ceil(log C(t, k))."""
    return k * -(-n // t) + ceil_log2(comb(t, k))


def mitm(n: int, k: int) -> int:
    """Theorem 2.6: 2 log #PAR(ceil(k/2))."""
    return floor_log2(par_size(n, half(k)) ** 2)


def winnow1(n: int, k: int) -> int:
    """2k (log n + 1) + 1."""
    return floor_log2(n ** (2 * k)) + 2 * k + 1


def winnow2(n: int, k: int) -> int:
    """2 + 3k (1 + log n)."""
    return 2 + 3 * k + floor_log2(n ** (3 * k))


def perceptron(n: int, k: int) -> int:
    return (n + 1) * (4 * k + 1)


def weighted_majority(n: int) -> int:
    """log n / log(4/3): the largest m with (4/3)^m <= n."""
    m = 0
    while 4 ** (m + 1) <= n * 3 ** (m + 1):
        m += 1
    return m


def decision_list(n: int, k: int) -> int:
    return (4 * n + 2) * (k + 1)
