"""Choosing the number t of blocks for `cover`."""

from mistakebound_specs.expressions import floor_of


def choose_t(n: int, k: int) -> int:
    """Corollary 2.2's t = ceil(k n^(1/k) / e), clamped to [k, n]; n at k = 1."""
    if k == 1:
        return n
    return min(max(floor_of("ceil(k * n**(1/k) / e)", {"n": n, "k": k}), k), n)
