"""How much memory each parity learner needs, known without building or compiling it."""

from math import comb

LANES = 64  # the leaves in one tile of `cover`
_BEYOND_ANY_MACHINE = 2**64


def cover_bytes(n: int, k: int, t: int) -> int:
    if (leaves := comb(t, k)) > _BEYOND_ANY_MACHINE:
        return leaves
    rows = -(-n // t)
    words = -(-rows // 64)
    inner_nodes = comb(t, k - 1)
    inner_row_blocks = sum(
        (k - depth) * comb(t - k + depth, depth) + comb(t - k + depth + 1, depth + 1)
        for depth in range(1, k)
    )
    padded = -(-leaves // LANES) * LANES if leaves > LANES else leaves
    stored = (inner_row_blocks + padded) * rows * words + (3 * padded + 2 * inner_nodes) * words
    return 8 * (stored + 5 * leaves + 16 * inner_nodes + (k + 8) * t * words + 12 * n)


def index_layout(n: int, weight: int) -> tuple[int, int, int]:
    """For a sparse parity: the bits of an index, the indices in a 32-bit word, and the words."""
    bits = n.bit_length()
    return bits, 32 // bits, -(-weight // (32 // bits))


def sparse_bytes(n: int, weight: int) -> int:
    """For all parities of at most this weight, with room to build and to reorder them."""
    count = 0
    for ones in range(weight + 1):
        if (count := count + comb(n, ones)) >= 2**31:  # positions among them are 32-bit
            return max(comb(n, min(weight, n // 2)) * 50, _BEYOND_ANY_MACHINE)
    return count * (12 * index_layout(n, weight)[2] + 48) + 16 * n
