import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mistakebound.separation import advantage
from mistakebound.separation.coins import distribution
from mistakebound.separation.games import Dequery, play, play_with_queries, reverse_sequence
from mistakebound.separation.generators import leaky
from mistakebound.separation.learners import ForwardLearner, SeedHalving, SeedReader
from mistakebound.separation.tree import BlumClass

four_bits = st.integers(0, 15)


class Asker:
    """Asks its questions at once, and keeps all that it is told."""

    def __init__(self, blum, questions):
        self.blum, self.questions, self.told = blum, list(questions), []

    def query(self):
        return self.blum.to_vector(self.questions.pop(0)) if self.questions else None

    def predict(self, x):
        return 0

    def update(self, x, y):
        self.told.append(y)


@given(four_bits)
def test_the_forward_learner_errs_once_forwards_and_on_every_positive_backwards(seed):
    blum = BlumClass(4)
    sequence = reverse_sequence(blum, seed, 100)
    positives = sum(y for _, y in sequence)
    assert len(sequence) == 16
    assert play(blum, ForwardLearner(blum), sequence) == positives
    assert play(blum, ForwardLearner(blum), reversed(sequence)) == min(positives, 1)


@given(four_bits, st.lists(st.tuples(st.none() | four_bits, four_bits), max_size=30))
def test_bounds_hold_in_any_order_and_among_other_seeds_examples(seed, rounds):
    blum = BlumClass(4, generator=leaky)
    examples = [blum.good(seed if other is None else other, i).x for other, i in rounds]
    sequence = [(x, blum.member(seed, x)) for x in examples]
    assert play(blum, SeedReader(blum), sequence) <= SeedReader.BOUND
    assert play(blum, SeedHalving(blum), sequence) <= 4


def test_the_game_answers_truly_and_dequery_denies_what_is_unseen():
    blum = BlumClass(8)
    seen, unseen = [z for z in reverse_sequence(blum, 3, 30) if z[1]][:2]
    questions = [seen[0], unseen[0], unseen[0] ^ 1, unseen[0], seen[0]]
    honest, denied = Asker(blum, questions), Asker(blum, questions)
    game = play_with_queries(blum, 3, honest, [], budget=4, known=[seen])
    Dequery(blum, denied, budget=4, known=[seen])
    assert honest.told == [1, 1, 1, 0, 1]
    assert denied.told == [1, 1, 0, 0, 0]
    assert [query.x for query in game.good_queries] == [unseen[0]]


def test_coins_are_enumerated_when_their_number_depends_on_earlier_ones():
    chances = distribution(lambda coins: sum(coins(2) for _ in range(coins(3))))
    assert chances == {0: Fraction(7, 12), 1: Fraction(4, 12), 2: Fraction(1, 12)}


class PieceReader:
    """Reads the seed from the example in front of it, which B can exploit."""

    def __init__(self, blum):
        self.blum = blum

    def predict(self, x):
        example = self.blum.from_vector(x)
        return self.blum.member(self.blum.piece(example, 0), example)

    def update(self, x, y):
        pass


@pytest.mark.parametrize(("t", "algorithm", "level"), [(0b11111110, "B", 8), (0b11110111, "B'", 5)])
def test_the_reduction_finds_the_level_that_leaks(t, algorithm, level):
    blum, coins = BlumClass(8, generator=leaky), random.Random(0).randrange
    found = advantage.break_with_learner(
        blum, lambda: PieceReader(blum), t, trials=200, coins=coins
    )
    assert (found.algorithm, found.level, found.detected) == (algorithm, level, True)
