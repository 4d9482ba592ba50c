"""The search and the checker each tell states apart, wherever the difference sits."""

import itertools
import threading
from collections import Counter, defaultdict, deque
from fractions import Fraction
from functools import cache, partial
from types import SimpleNamespace

import numpy as np
import pytest

from mistakebound import FalseCertificate
from mistakebound.programs.states import StateReader, Unreadable
from mistakebound_specs.checker.states import Description

SENTINEL = object()


class Holder:
    def __init__(self, held):
        self.held = held


class Slots:
    __slots__ = ("__weakref__", "count")

    def __init__(self, count):
        self.count = count


class Secretive:
    """It hides its state from ==, pickle and deepcopy."""

    def __init__(self, count):
        self.count = count

    def __eq__(self, other):
        return True

    def __getstate__(self):
        return {}

    def __deepcopy__(self, memo):
        return self


class Hiding(list):
    def __reduce_ex__(self, protocol):
        return Hiding, ()


def popped(count):
    members = set(range(4))
    for _ in range(count):
        members.add(members.pop())
    return members


def closure(count):
    return lambda: count


def with_attribute(count):
    counter = Counter()
    counter.count = count
    return counter


def function_with(field, value):
    def function():
        pass

    setattr(function, field, value)
    return function


def grown(count):
    """The same members in the same order, in tables of different sizes."""
    members = set(range(10 * 4**count))
    for member in range(10, 10 * 4**count):
        members.remove(member)
    return members


SHARED = np.zeros(5)

# Each stores a number from 0 to 3 in its own way.
HOLDERS = {
    "array": lambda c: np.array([c]),
    "shape": lambda c: np.zeros((c, 0)),
    "dtype": lambda c: np.zeros(1, "qQdD"[c]),
    "object array": lambda c: np.array([Fraction(c)]),
    "place of a view": lambda c: (a := np.zeros(5), a[c : c + 1]),
    "rest of a slice": lambda c: np.array([0, c])[:1],
    "place of a slice": lambda c: np.zeros(4)[c : c + 1],
    "rest of a broadcast": lambda c: np.broadcast_to(np.array([0, c])[:1], 2),
    "rest of some bytes": lambda c: np.frombuffer(bytes([0, c]), np.uint8)[:1],
    "last bits": lambda c: 1 + c * 2.0**-52,
    "type": lambda c: (0, 0.0, -0.0, False)[c],
    "types in a list": lambda c: [np.dtype("qQdF"[c]).type(0)],
    "set": lambda c: {c},
    "set of text": lambda c: {(c, "a"), (9, "b")},
    "order of a set": lambda c: {8 * ((c + i) % 4) for i in range(4)},
    "cursor of a set": popped,
    "order of a dict": lambda c: dict.fromkeys((c + i) % 4 for i in range(4)),
    "table of a set": grown,
    "place in a shared array": lambda c: SHARED[c : c + 1],
    "steps of an array": lambda c: (a := np.zeros(5), a[:: c + 1][:2]),
    "default of a function": lambda c: function_with("__defaults__", (c,)),
    "keyword of a function": lambda c: function_with("__kwdefaults__", {"count": c}),
    "attribute of a function": lambda c: function_with("count", c),
    "contents in C": lambda c: bytearray([c]),
    "defaultdict": lambda c: defaultdict(lambda: c),
    "deque": lambda c: deque([0] * c, 5),
    "iterator": itertools.count,
    "partial": lambda c: partial(int, c),
    "slots": Slots,
    "fraction": lambda c: Fraction(1, 10**30 + c),
    "nested": lambda c: SimpleNamespace(a=[{"b": (c,)}]),
    "secretive": Secretive,
    "list that hides its items": lambda c: Hiding([c]),
    "closure": closure,
    "attribute of a Counter": with_attribute,
    "sentinel": lambda c: [None] * c + [SENTINEL],
    "aliasing": lambda c: [a := [], *[a] * c, [], [], []][:4],
}


@pytest.fixture(params=["search", "checker"])
def key(request):
    if request.param == "search":
        return StateReader([SENTINEL, SHARED], bases=True).key
    return lambda learner: Description(learner, {id(SENTINEL), id(SHARED)}, bases=True).value


@pytest.mark.parametrize("holder", HOLDERS)
def test_states_are_equal_just_when_they_hold_the_same(key, holder):
    once, again = ([key(Holder(HOLDERS[holder](c))) for c in range(4)] for _ in range(2))
    assert once == again
    assert len(set(once)) == 4


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_copy_is_the_same_state_or_is_not_made(holder):
    reader, learner = StateReader([SENTINEL]), Holder(HOLDERS[holder](2))
    copy = reader.copier(learner)
    if holder in ("secretive", "closure", "place of a view", "cursor of a set", "iterator"):
        assert copy is None
    elif copy is not None:
        outside = {id(SENTINEL)}
        assert Description(copy(), outside).value == Description(learner, outside).value
    else:
        assert holder not in ("array", "set", "deque", "nested", "slots", "aliasing")


def test_a_view_of_a_whole_array_is_the_same_state_as_its_copy(key):
    view = np.arange(4).reshape(2, 2)
    assert key(Holder(view)) == key(Holder(view.copy()))
    assert key(Holder([view])) == key(Holder([view.copy()]))
    assert StateReader().copier(Holder(view)) is not None


@pytest.mark.parametrize("make", [list, np.array])
def test_equal_fields_differ_from_one_shared_object(key, make):
    apart, shared = Holder(make([0])), Holder(make([0]))
    apart.other, shared.other = make([0]), shared.held
    assert key(apart) != key(shared)


def test_equal_arrays_differ_from_two_views_of_one(key):
    apart, shared = Holder(np.zeros(2)[:]), Holder(np.zeros(2)[:])
    apart.other, shared.other = np.zeros(2)[:], shared.held[:]
    assert key(apart) != key(shared)


@pytest.mark.parametrize("make", [threading.Lock, threading.local, lambda: (c for c in "ab")])
def test_what_cannot_be_read_is_never_equal(key, make):
    with pytest.raises((Unreadable, FalseCertificate), match="cannot be"):
        key(Holder(make()))


def test_ignoring_leaves_out_a_field_or_only_its_order():
    def learner(rounds, order):
        return Holder(SimpleNamespace(rounds=rounds, seen=dict.fromkeys(order)))

    key = StateReader(ignore=("held.rounds", "held.seen:order")).key
    assert key(learner(1, "ab")) == key(changed := learner(2, "ba")) != key(learner(1, "ac"))
    assert (changed.held.rounds, list(changed.held.seen)) == (2, ["b", "a"])


def test_the_checker_too_leaves_out_just_a_field_or_its_order():
    def key(rounds, order, kept=0):
        held = SimpleNamespace(seen=dict.fromkeys(order), kept=kept)
        learner = Holder(held)
        learner.rounds = rounds
        return Description(learner, (), {(id(learner), "rounds")}, {id(held.seen)}).value

    assert key(1, "ab") == key(2, "ba")
    assert len({key(1, "ab"), key(1, "ac"), key(1, "ab", kept=1)}) == 3


def test_the_checker_reads_a_class_that_has_no_global_name():
    def key(**attributes):
        return Description(Holder(type("Local", (), attributes)), ()).value

    assert key(count=0) == key(count=0) != key(count=1)
    assert key(__call__=closure(0)) != key(__call__=closure(1))


def test_the_checker_cannot_compare_a_cache():
    with pytest.raises(FalseCertificate, match="cannot be compared"):
        Description(Holder(cache(closure)), ())


def test_without_bases_or_as_a_state_key_a_slice_is_just_its_items():
    class Keyed(Holder):
        def state_key(self):
            return self.held

    slices = [np.array(items)[:1] for items in ([0, 1], [0, 2], [1, 2])]
    for key in (
        lambda held: StateReader().key(Holder(held)),
        lambda held: StateReader(state_key=True, bases=True).key(Keyed(held)),
        lambda held: Description(Holder(held), ()).value,
    ):
        assert key(slices[0]) == key(slices[1]) == key(np.array([0])) != key(slices[2])
