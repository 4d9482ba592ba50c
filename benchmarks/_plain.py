"""The parity learners on plain Python integers, written for speed: the baselines."""

from collections import Counter
from itertools import combinations

from mistakebound_specs.parities import blocks, half, par

Votes = tuple[int, int]


class PlainCover:
    """One elimination per round and subspace, shared between the vote and the update."""

    def __init__(self, n: int, k: int, t: int) -> None:
        self.blocks = blocks(n, t)
        self.stride = len(self.blocks[0])
        # For each k-set: its blocks, its rows by leading position, and its dimension.
        self.spaces = [
            [s, [0] * (k * self.stride + 2), sum(len(self.blocks[i]) for i in s)]
            for s in combinations(range(t), k)
        ]

    def play(self, x: int, y: int) -> Votes:
        parts = [x >> block.start & ((1 << len(block)) - 1) for block in self.blocks]
        votes, alive, stride = [0, 0], [], self.stride
        for space in self.spaces:
            s, rows, dimension = space
            equation = 0
            for i in s:
                equation = equation << stride | parts[i]
            equation <<= 1
            while row := rows[equation.bit_length()]:
                equation ^= row
            if equation > 1:
                votes[0] += 1 << (dimension - 1)
                votes[1] += 1 << (dimension - 1)
                rows[equation.bit_length()] = equation ^ y
                space[2] -= 1
            else:
                votes[equation] += 1 << dimension
            if equation > 1 or equation == y:
                alive.append(space)
        self.spaces = alive
        return votes[0], votes[1]


class PlainHalving:
    def __init__(self, n: int, k: int) -> None:
        self.candidates = list(par(n, k))

    def play(self, x: int, y: int) -> Votes:
        total = len(self.candidates)
        self.candidates = [g for g in self.candidates if (g & x).bit_count() & 1 == y]
        kept = len(self.candidates)
        return (total - kept, kept) if y else (kept, total - kept)


class PlainMitm:
    """Parities without a partner are dropped, as in the compiled learner."""

    def __init__(self, n: int, k: int) -> None:
        self.answers = [(p, 0) for p in par(n, half(k))]
        self.labels = 0

    def play(self, x: int, y: int) -> Votes:
        answers = [(p, 2 * v + ((p & x).bit_count() & 1)) for p, v in self.answers]
        count = Counter(v for _, v in answers)
        for_0, for_1 = (
            sum(r * count.get(c ^ labels, 0) for c, r in count.items())
            for labels in (2 * self.labels, 2 * self.labels + 1)
        )
        self.labels = 2 * self.labels + y
        self.answers = [pair for pair in answers if pair[1] ^ self.labels in count]
        return for_0, for_1
