from itertools import combinations

from mistakebound.claims.claim import BLUM, Claim, Effort
from mistakebound.evidence import Check
from mistakebound.separation.generators import Counting, shake
from mistakebound.separation.tree import BlumClass


def most_calls(k: int) -> int:
    counting = Counting(shake)
    blum = BlumClass(k, generator=counting)
    examples = [blum.good(0, i).x for i in range(2**k)]

    def calls(i: int, j: int) -> int:
        counting.calls = 0
        blum.compute_forward(examples[i], j)
        return counting.calls

    return max(calls(i, j) for i, j in combinations(range(2**k), 2))


def counted(effort: Effort) -> Check:
    most = 9 if effort.thorough else 6
    return Check(
        "The most generator calls that Compute-Forward makes is k - 1",
        "the implementation",
        "exact",
        f"k <= {most}, all i < j; the count depends on the indices alone",
        all(most_calls(k) == k - 1 for k in range(1, most + 1)),
    )


CLAIM = Claim(
    "erratum-blum-generator-calls",
    "True but loose: the text allows Compute-Forward O(k^2) generator calls, and k - 1 suffice.",
    f"{BLUM}, Section 3",
    (counted,),
)
