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
    st.builds(Batching, st.integers(1, 300), st.booleans(), st.integers(1, 4), st.integers(0, 99)),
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


def test_a_card_pads_as_much_as_another_batch_would_cost():
    unlike = [sequence(length) for length in (60, 40, 20, 10)]
    found = [Batching(999, lanes=2, overhead=tokens).batches(unlike) for tokens in (60, 110)]
    assert [list(map(len, batches)) for batches in found] == [[3, 1], [4]]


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


@pytest.mark.parametrize("definition", [tiny.tokenizer, unigram])
@given(st.lists(st.lists(st.sampled_from(["a", " ", "[SEP]", "AAAAAA", "\u200b"])).map("".join)))
def test_many_texts_get_the_tokens_that_each_would(definition, texts):
    tokenizer, texts = Tokenizer(definition().to_str()), [*texts, *"CLSEPMAK", *texts]
    assert tokenizer.encode_all(texts) == list(map(tokenizer.encode, texts))
