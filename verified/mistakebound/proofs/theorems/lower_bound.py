"""Lower bounds: PAR(k) shatters k unit vectors, and PAR(1) shatters log n points."""

from mistakebound.proofs.kernel.rules import define, recursive
from mistakebound.proofs.kernel.terms import Term, term
from mistakebound.proofs.library.arithmetic import pow2, pow2_grows, pow2_large
from mistakebound.proofs.library.sums import (
    All,
    Count,
    count_full,
    count_one,
    count_range,
    termwise,
)
from mistakebound.proofs.library.variables import d, f, j, k, learner, m, n, y
from mistakebound.proofs.library.vectors import (
    bit,
    dot,
    dot_commutes,
    dot_unit,
    in_PAR,
    pack,
    pack_bits,
    pack_range,
    top_bit,
    weight_counts,
)
from mistakebound.proofs.statement import statement
from mistakebound.proofs.tactics import Lemma, Step, below, body, implies, induction, ite

_target = pack(y, k)
_no_more_ones = Lemma(
    implies([k >= 0], Count(lambda i: bit(_target, i), n) <= k),
    lambda _: [induction(n), Count, pack_bits, count_range],
)


@statement(
    implies(
        [k >= 0, k <= n],
        in_PAR(_target, n, k),
        implies([below(j, k)], dot(_target, pow2(j), n) == y(j)),
    ),
    but_not=in_PAR(_target, n, k - 1),
    example={"n": 3, "k": 2, "j": 1, "y": lambda j: True},
)
def unit_vectors_are_shattered(_: Term) -> Step:
    return [
        [in_PAR, pack_range, pow2_grows(m=k), weight_counts, _no_more_ones],
        [dot_unit(g=_target, i=j), pack_bits],
    ]


def _labels(target: Term, rounds: Term) -> Term:
    return pack(lambda i: dot(target, pow2(i), n), rounds)


# On the examples 2^0, 2^1, ..., a deterministic learner is a function of the round and the labels.
unit_mistakes = define(
    "unit_mistakes",
    [learner, n, f, k],
    Count(lambda j: learner(j, _labels(f, j)) != dot(f, pow2(j), n), k),
)
adversary = recursive(
    "adversary",
    [learner, k],
    0,
    lambda adversary: (
        adversary(learner, k - 1) + ite(learner(k - 1, adversary(learner, k - 1)), 0, pow2(k - 1))
    ),
)
_opposite = term(lambda j: ~learner(j, adversary(learner, j)))
_chosen = adversary(learner, k)


@statement(
    implies([k >= 0, k <= n], in_PAR(_chosen, n, k), unit_mistakes(learner, n, _chosen, k) == k),
    but_not=unit_mistakes(learner, n, 0, k) == k,
    example={"n": 3, "k": 3, "learner": lambda j: lambda labels: labels % 2 == 1},
)
def k_mistakes_are_forced(_: Term) -> Step:
    premises = [k >= 0, k <= n]
    packs = Lemma(_chosen == pack(_opposite, k), lambda _: [induction(k), adversary, pack])

    def label(j: Term) -> Step:
        return [packs, unit_vectors_are_shattered(y=_opposite, j=j)]

    history = Lemma(
        implies([*premises, m <= k], _labels(_chosen, m) == adversary(learner, m)),
        lambda _: [induction(m), _labels(_chosen, m), adversary(learner, m), label(m - 1)],
    )
    wrong = body(unit_mistakes(learner, n, _chosen, k))
    always = implies(premises, All(wrong.args[0], k))
    return [
        [unit_mistakes, label(j), count_full.at(wrong)],
        termwise(always, k, lambda j: [history(m=j), label(j)]),
    ]


_coordinate = pack(y, d)
_point = pack(lambda i: bit(i, j), n)


@statement(
    implies(
        [pow2(d) <= n, below(j, d)],
        in_PAR(pow2(_coordinate), n, 1),
        dot(pow2(_coordinate), _point, n) == y(j),
    ),
    but_not=in_PAR(pow2(_coordinate), n, 0),
    example={"n": 4, "d": 2, "j": 1, "y": lambda j: j == 1},
)
def log_n_points_are_shattered(_: Term) -> Step:
    """Point j lists bit j of each coordinate's number, so the labels spell the coordinate."""
    ones = Count(lambda i: bit(pow2(_coordinate), i), n)
    once = count_one(A=lambda i: True, a=_coordinate, N=n)

    def only_there(i: Term) -> Step:
        return [top_bit(g=0, n=place, i=i) for place in (_coordinate, 0)], pack_range, pow2_large

    return [
        [in_PAR, weight_counts, once, termwise(ones == once.formula.args[0], n, only_there)],
        [dot_commutes, dot_unit(g=_point, i=_coordinate), pack_bits, pack_bits, pack_range],
        [pow2_grows(m=_coordinate), pow2_large],
    ]
