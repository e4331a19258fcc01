import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from antilogy.core.errors import InferenceError
from antilogy.runtime.cache import Cache
from antilogy.runtime.sequences import TokenSequence

SEQUENCES = [TokenSequence((token,), ((0, 1),)) for token in range(10)]
A, B, C, *_ = SEQUENCES


def outputs(value=0):
    return {"value": np.full(100_000, value, np.uint8)}


def test_each_model_has_its_own_entries_and_no_error_is_kept():
    cache = Cache(size=10**6)
    cache.keep("one", {A: outputs(1), B: InferenceError("No.")})
    cache.keep("two", {A: outputs(2)})
    found = [cache.known(model, [A, B]) for model in ("one", "two", "three")]
    assert [[row["value"][0] for row in each.values()] for each in found] == [[1], [2], []]


def test_what_was_used_longest_ago_goes_first():
    cache = Cache(size=250_000)
    cache.keep("model", {A: outputs(), B: outputs()})
    cache.known("model", [A])
    cache.keep("model", {C: outputs()})
    assert set(cache.known("model", SEQUENCES)) == {A, C}


def test_a_row_does_not_hold_on_to_its_batch():
    cache = Cache(size=10**6)
    cache.keep("model", {A: {"value": np.zeros((9, 9))[0]}})
    assert cache.known("model", [A])[A]["value"].base is None


@given(st.lists(st.sampled_from(SEQUENCES)), st.integers(0, 9))
def test_it_holds_as_many_as_fit(kept, room):
    cache = Cache(size=room * 105_000)
    for sequence in kept:
        cache.keep("model", {sequence: outputs()})
    assert len(cache.known("model", SEQUENCES)) == min(room, len(set(kept)))
