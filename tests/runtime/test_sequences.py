import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from antilogy.runtime.sequences import Batching, TokenSequence, padded
from antilogy.runtime.tokens import Tokenizer
from support import tiny

CLS, SEP = 1, 2


def sequence(length, token=7):
    return TokenSequence((token,) * length, ((0, 1),))


@given(
    st.lists(st.builds(sequence, st.integers(1, 80), st.integers(5, 9))),
    st.builds(Batching, st.integers(1, 300), st.booleans(), st.integers(1, 4)),
)
def test_batches_hold_each_sequence_once_sorted_and_within_the_budget(sequences, batching):
    found, budget = batching.batches(sequences), batching.token_budget
    assert batching.pads or all(padded(batch)["attention_mask"].all() for batch in found)
    flat = [each for batch in found for each in batch]
    assert len(flat) == len(set(flat))
    assert set(flat) == set(sequences)
    assert flat == sorted(flat, key=len, reverse=True)
    assert all(len(batch) == 1 or padded(batch)["input_ids"].size <= budget for batch in found)


def test_one_pair_keeps_two_lanes_busy():
    alike = [sequence(9, token) for token in (5, 6, 7)]
    assert list(map(len, Batching(100, lanes=2).batches(alike))) == [2, 1]


def test_a_pair_is_laid_out_as_the_tokenizer_would():
    tokenizer = Tokenizer(tiny.tokenizer().to_str())
    inputs = padded([tokenizer.pair(tokenizer.encode("the park"), tokenizer.encode("a road is"))])
    expected = tiny.tokenizer().encode("the park", "a road is")
    assert inputs["input_ids"][0].tolist() == expected.ids
    assert inputs["token_type_ids"][0].tolist() == expected.type_ids


def test_each_proposition_has_its_own_marker():
    marked = Tokenizer(tiny.tokenizer().to_str()).marked([(7, 8), (), (9,)])
    assert marked.ids == (CLS, 7, 8, CLS, CLS, 9, SEP)
    assert marked.spans == ((0, 3), (3, 4), (4, 6))


def unigram():
    """Like DeBERTa-v3's, whose special tokens are ordinary pieces as well."""
    pieces = [*tiny.SPECIAL.values(), *"[]CLSEPMAKa "]
    made = tokenizers.Tokenizer(tokenizers.models.Unigram([(each, -1.0) for each in pieces], 3))
    made.post_processor = tiny.tokenizer().post_processor
    made.add_special_tokens(list(tiny.SPECIAL.values()))
    return made


@pytest.mark.parametrize("definition", [tiny.tokenizer, unigram])
def test_special_tokens_in_a_text_stay_text(definition):
    tokens = Tokenizer(definition().to_str()).encode("aaaaaaaaaaaa [SEP] a[CLS]a [MASK]")
    assert min(tokens) >= len(tiny.SPECIAL)
