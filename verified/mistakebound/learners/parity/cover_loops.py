"""The compiled loops of `cover`: Gaussian elimination on a tree of k-sets.

The k-sets are the leaves of a tree, and the blocks on the path to a leaf are its k-set. Each node
holds the rows whose pivot is in its own block, so the linear system of a k-set is the rows on its
path, and k-sets that begin with the same blocks share both storage and work. An equation is
reduced on its way down. If it gives an inner node a new pivot, it halves every space below that
node, and goes no further.

A block takes whole words, and a row's pivot is its lowest 1. Inner rows run from their own block
to the last. Leaf rows cover one block only, and are stored a tile of leaves at a time, with
neighbouring leaves side by side, so that vector instructions reduce several systems at once.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mistakebound.compiled import ONE, ZERO, compiled, count_ones, lowest_one, signed

Words = NDArray[np.uint64]
Integers = NDArray[np.int64]

# What an example does to one space N_s. The first two are also the label that it forces.
FORCES_0, FORCES_1, HALVED_ABOVE, HALVED = 0, 1, 2, 3
NONE = -1


class Inner(NamedTuple):
    """The nodes above the leaves, in preorder. The root has no block."""

    depth: Integers
    block: Integers
    first_leaf: Integers
    end_leaf: Integers
    after_subtree: Integers
    first_row_word: Integers
    rows: Words
    pivots: Words  # [node, word]: which rows exist
    sides: Words  # [node, word]: their right-hand sides
    new_pivot: Integers  # from the last vote: where the example would add a row, or NONE


class Leaves(NamedTuple):
    """One for each k-set, in lexicographic order."""

    dimension: Integers  # of N_s, or NONE if it is empty
    alive_before: Integers
    rows: Words  # [tile, pivot, word, lane]; a row is stored without the 1 at its pivot
    pivots: Words  # [tile, word, lane]
    sides: Words  # [tile, word, lane]
    equations: Words  # [tile, word, lane]: from the last vote, as are the next two
    equation_sides: NDArray[np.uint8]
    outcome: NDArray[np.uint8]


@compiled
def descend(inner: Inner, leaves: Leaves, stack: Words, start: int, stop: int) -> int:
    """Bring the equation in stack[0], whose last word is its right-hand side, down to the leaves
    start..stop-1. Returns the number of word operations."""
    levels, width = stack.shape[0], stack.shape[1] - 1
    words, lanes = leaves.equations.shape[1], leaves.equations.shape[2]
    operations, node = 0, 0
    while node < len(inner.depth):
        low, high = max(inner.first_leaf[node], start), min(inner.end_leaf[node], stop)
        operations += 1
        if low >= high or leaves.alive_before[low] == leaves.alive_before[high]:
            node = inner.after_subtree[node]
            continue
        depth, own = inner.depth[node], inner.block[node] * words
        if depth > 0:
            for i in range(own, width + 1):
                stack[depth, np.uint64(i)] = stack[depth - 1, np.uint64(i)]
            pivot, steps = _reduce_inner(inner, node, stack, depth, own)
            operations += (steps + 1) * (width - own)
            if pivot != NONE:
                inner.new_pivot[node] = pivot
                for leaf in range(low, high):
                    leaves.outcome[np.uint64(leaf)] = HALVED_ABOVE
                node = inner.after_subtree[node]
                continue
        if depth == levels - 1:
            tile, lane = divmod(low, lanes)
            for leaf in range(low, high):
                source = own + (leaf - inner.first_leaf[node] + 1) * words
                for word in range(words):
                    leaves.equations[tile, word, lane] = stack[depth, source + word]
                leaves.equation_sides[leaf] = stack[depth, width]
                leaves.outcome[leaf] = HALVED
                tile, lane = (tile + 1, 0) if lane + 1 == lanes else (tile, lane + 1)
            operations += (high - low) * words
        node += 1
    return operations


@compiled
def _reduce_inner(inner: Inner, node: int, stack: Words, depth: int, own: int) -> tuple[int, int]:
    """Clear the node's block. Failing that, leave the new row in place and return its pivot."""
    rows, width, steps = inner.rows, stack.shape[1] - 1, 0
    length, first = width - own, inner.first_row_word[node]
    for word in range(inner.pivots.shape[1]):
        pivots, sides = inner.pivots[node, word], inner.sides[node, word]
        while stack[depth, own + word] != ZERO:
            bit = np.uint64(lowest_one(stack[depth, own + word]))
            pivot = 64 * word + signed(bit)
            row = first + pivot * length
            if (pivots >> bit) & ONE == ZERO:
                for i in range(length):
                    rows[np.uint64(row + i)] = stack[depth, np.uint64(own + i)]
                inner.sides[node, word] = sides & ~(ONE << bit) | stack[depth, width] << bit
                return pivot, steps
            for i in range(length):
                stack[depth, np.uint64(own + i)] ^= rows[np.uint64(row + i)]
            stack[depth, width] ^= (sides >> bit) & ONE
            steps += 1
    return NONE, steps


@compiled
def tally(leaves: Leaves, start: int, stop: int, counts: Integers) -> int:
    """Finish the elimination in each leaf, and count the spaces by outcome and dimension."""
    words, lanes = leaves.equations.shape[1], leaves.equations.shape[2]
    operations = 0
    for low in range(start, stop, lanes):
        tile, high = low // lanes, min(low + lanes, stop)
        if leaves.alive_before[low] == leaves.alive_before[high]:
            continue
        reached = False
        for leaf in range(low, high):
            reached |= leaves.outcome[np.uint64(leaf)] == HALVED
        if reached:
            operations += _reduce_tile(leaves, tile)
        for leaf in range(low, high):
            if leaves.dimension[leaf] == NONE:
                continue
            if leaves.outcome[leaf] == HALVED:
                left, used_sides = ZERO, ZERO
                for word in range(words):
                    equation = leaves.equations[tile, word, leaf - low]
                    left |= equation & ~leaves.pivots[tile, word, leaf - low]
                    used_sides ^= equation & leaves.sides[tile, word, leaf - low]
                leaves.equation_sides[leaf] ^= count_ones(used_sides) & 1
                leaves.outcome[leaf] = leaves.equation_sides[leaf] if left == ZERO else HALVED
            counts[leaves.dimension[leaf], leaves.outcome[leaf]] += 1
        operations += (high - low) * words
    return operations


@compiled
def _reduce_tile(leaves: Leaves, tile: int) -> int:
    """Rows lack their pivot's 1, so an equation keeps a 1 at the pivot of each row that it used."""
    rows, equations = leaves.rows, leaves.equations
    words, lanes = equations.shape[1], equations.shape[2]
    operations = 0
    for word in range(words):
        in_use = ZERO
        for lane in range(lanes):
            in_use |= leaves.pivots[tile, word, lane]
        while in_use != ZERO:
            pivot = 64 * word + lowest_one(in_use)
            bit = np.uint64(pivot % 64)
            in_use &= in_use - ONE
            for later in range(words - 1 - word):
                other = words - 1 - later
                for lane in range(lanes):
                    mask = ZERO - ((equations[tile, word, lane] >> bit) & ONE)
                    equations[tile, other, lane] ^= rows[tile, pivot, other, lane] & mask
            for lane in range(lanes):
                equation = equations[tile, word, lane]
                mask = ZERO - ((equation >> bit) & ONE)
                equations[tile, word, lane] = equation ^ (rows[tile, pivot, word, lane] & mask)
            operations += (words - word) * lanes
    return operations


@compiled
def keep(inner: Inner, leaves: Leaves, y: int) -> int:
    """Give the label y to the equations that the last vote reduced, and store them."""
    words, lanes = leaves.equations.shape[1], leaves.equations.shape[2]
    for node in range(len(inner.depth)):
        pivot = inner.new_pivot[node]
        if pivot != NONE:
            inner.pivots[node, pivot // 64] |= ONE << np.uint64(pivot % 64)
            inner.sides[node, pivot // 64] ^= np.uint64(y) << np.uint64(pivot % 64)
    alive, count = 0, len(leaves.dimension)
    for low in range(0, count, lanes):
        tile = low // lanes
        for leaf in range(low, min(low + lanes, count)):
            outcome, lane = leaves.outcome[leaf], leaf - low
            if leaves.dimension[leaf] == NONE or outcome == 1 - y:
                leaves.dimension[leaf] = NONE
            elif outcome >= HALVED_ABOVE:
                leaves.dimension[leaf] -= 1
                pivot = NONE
                for word in range(words if outcome == HALVED else 0):
                    row = leaves.equations[tile, word, lane] & ~leaves.pivots[tile, word, lane]
                    if pivot == NONE and row != ZERO:
                        pivot, one = 64 * word + lowest_one(row), row & (ZERO - row)
                        leaves.pivots[tile, word, lane] |= one
                        side = np.uint64(leaves.equation_sides[leaf] ^ y)
                        leaves.sides[tile, word, lane] |= one * side
                        row ^= one
                    if pivot != NONE:
                        leaves.rows[tile, pivot, word, lane] = row
            alive += leaves.dimension[leaf] != NONE
            leaves.alive_before[leaf + 1] = alive
    return signed(len(inner.depth) + count * words)
