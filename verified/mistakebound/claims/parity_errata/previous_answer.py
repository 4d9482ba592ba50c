from mistakebound.claims.claim import BGM, Claim, Effort
from mistakebound.claims.proved import proved
from mistakebound.evidence import Check
from mistakebound_specs import bounds
from mistakebound_specs.pairs import Pairs
from mistakebound_specs.parities import dot
from mistakebound_specs.weighted_halving import WeightedHalving


def own_predictions_teach_nothing(effort: Effort) -> Check:
    n, k, f, x = 3, 2, 0b001, 0b001
    rounds = bounds.mitm(n, k) + 1
    learner, mistakes = WeightedHalving(Pairs.start(n, k), 0), 0
    for _ in range(rounds):
        prediction = learner.step(x, dot(f, x))[0]
        learner = learner.step(x, prediction)[1]
        mistakes += prediction != dot(f, x)
    return Check(
        'The bound holds if "our answer from the previous round" is the learner\'s prediction',
        "one reading of the text",
        "refuted",
        f"only one reading of an ambiguous phrase; n = {n}, k = {k}, one example repeated",
        passed=mistakes > bounds.mitm(n, k) and learner.survivors.weight(f) == 0,
        details=f"The target is dropped, and {mistakes} of {rounds} predictions are wrong, against "
        f"a bound of {bounds.mitm(n, k)}.",
    )


CLAIM = Claim(
    "erratum-bgm-previous-answer",
    'An ambiguous phrase: "our answer from the previous round" has to mean the true label, as the '
    "rest of the proof has it. Read so, the theorem holds.",
    f"{BGM}, proof of Theorem 2.6",
    (own_predictions_teach_nothing, proved("theorem-2.6")),
)
