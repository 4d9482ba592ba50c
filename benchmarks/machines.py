"""In how many seeds a state machine with its usual settings catches a false claim."""

from _learners import Perceptron, Winnow2
from _measuring import say, show, timed

from mistakebound.testing import learner_machine

SEEDS = range(20)


def light(learner) -> bool:
    return learner.w.sum() <= 5 * len(learner.w)


CLAIMS = [  # each with k = 2
    (
        "The Perceptron at (32, 2) makes at most 10 k log2(n) mistakes",
        Perceptron,
        {"n": 32, "bound": "10*k*log2(n)"},
    ),
    ("Winnow at (64, 2) keeps sum(w) ≤ 5θ", Winnow2, {"n": 64, "invariants": [light]}),
    ("Winnow at (64, 2) makes at most 31, one too few", Winnow2, {"n": 64, "bound": 31}),
    ("`halving` at (16, 2) makes at most 6, one too few", "halving", {"n": 16, "bound": 6}),
]


def catches(learner, options, seed: int) -> bool:
    concept_class = "parity" if learner == "halving" else "disjunction"
    try:
        learner_machine(learner, concept_class, k=2, seed=seed, **options).TestCase().runTest()
    except AssertionError as error:
        if "a fault in mistakebound" in str(error):
            raise
        return True
    return False


def row(claim: str, learner, options) -> list[object]:
    caught, seconds = timed(sum, (catches(learner, options, seed) for seed in SEEDS))
    return [claim, caught, seconds / len(SEEDS)]


def run() -> None:
    catches("halving", {"n": 4, "bound": 1}, seed=0)  # compile and import
    say(f"There are {len(SEEDS)} seeds for each false claim.")
    show(("Claim", "Caught", "s for each seed"), (row(*claim) for claim in CLAIMS))
