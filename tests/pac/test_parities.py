import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mistakebound import InconsistentLabels
from mistakebound.pac import sizes
from mistakebound.pac.parities import klivans_servedio, spielman
from mistakebound_specs.parities import dot

GOAL = sizes.Goal(0.1, 1e-6)


@st.composite
def targets(draw):
    n = draw(st.integers(1, 20))
    k = draw(st.integers(1, min(n, 5)))
    return n, k, sum(1 << i for i in draw(st.sets(st.integers(0, n - 1), max_size=k)))


def source(n, target, mask, sample):
    rng = random.Random(0)

    def draw():
        sample.append(rng.getrandbits(n) & mask)
        return sample[-1], dot(target, sample[-1])

    return draw


@given(targets(), st.integers(0, 2**20 - 1))
def test_spielman_fits_its_sample_with_a_member_of_the_class(case, mask):
    (n, k, target), sample = case, []
    found = spielman(source(n, target, mask, sample), n=n, k=k, **vars(GOAL))
    assert len(sample) == sizes.spielman(n, k, GOAL)
    assert found.bit_count() <= k
    assert all(dot(found, x) == dot(target, x) for x in sample)


@given(targets(), st.integers(0, 2**20 - 1))
def test_klivans_servedio_fits_its_sample_with_a_light_parity(case, mask):
    (n, k, target), sample = case, []
    draw = source(n, target, mask, sample)
    found = klivans_servedio(draw, n=n, k=k, **vars(GOAL), rng=random.Random(0))
    assert len(sample) == sizes.klivans_servedio(n, k, GOAL)
    assert found.bit_count() <= sizes.subset_size(n, k)
    assert all(dot(found, x) == dot(target, x) for x in sample)


def test_spielman_reports_a_target_outside_the_class():
    with pytest.raises(InconsistentLabels):
        spielman(source(8, 0b1111, 255, []), n=8, k=3, **vars(GOAL))
