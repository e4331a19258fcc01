import pytest
from hypothesis import given
from hypothesis import strategies as st

from antilogy.text.differences import edits, excerpts, has_other_duration, words_of


@pytest.mark.parametrize(
    ("x", "y", "swaps"),
    [
        ("It cost £4.2 million.", "It cost £4.2 billion.", ["figure"]),
        ("Pay within thirty days.", "Pay within 60 days.", ["figure"]),
        ("It opens on 3 May.", "It opens on 3 June.", ["figure"]),
        ("You must pay.", "You may pay.", ["duty"]),
        ("It applies here.", "It doesn't apply here.", ["negation"]),
        ("You can park.", "You cannot park.", ["negation"]),
        ("Pay within Thirty days", "Pay  within 30 days.", []),
        ("It cost 1,000 and doesn't work.", "It cost 1000 and does not work.", []),
        ("You must not park.", "You may not park.", [None]),
        ("You should not park.", "You must not park.", ["duty"]),
        ("You must pay.", "You shall pay.", [None]),
        ("Pay within 14 days.", "Pay within 2 weeks.", [None]),
        ("Pay within 30 days.", "Pay within one month.", [None]),
        ("Pay within 50 days.", "Pay within three months.", ["figure"]),
        ("Dogs are not allowed.", "Dogs are forbidden.", [None]),
    ],
)
def test_only_some_edits_must_change_the_meaning(x, y, swaps):
    assert [edit.swaps for edit in edits(x, y)] == swaps


@pytest.mark.parametrize(
    ("claim", "differs"),
    [
        ("He served three months.", True),
        ("He served seven weeks.", False),
        ("He served more than one month.", False),
        ("He served.", False),
    ],
)
def test_lengths_of_time_are_compared_across_units(claim, differs):
    assert has_other_duration("He served 50 days.", claim) == differs


sentences = st.lists(st.sampled_from(["a", "not", "5", "😀", ",", "可以", "can't", "£"])).map(
    " ".join
)


@given(sentences, sentences)
def test_outside_its_edits_a_sentence_is_the_same(x, y):
    def rest(text, spans):
        cuts = [0, *(offset for span in spans for offset in span), len(text)]
        return words_of(" ".join(text[a:b] for a, b in zip(cuts[::2], cuts[1::2], strict=True)))

    found = list(edits(x, y))
    kept = rest(x, [edit.x for edit in found]), rest(y, [edit.y for edit in found])
    assert len(kept[0]) == len(kept[1])


def test_a_long_sentence_is_cut_down_to_where_it_differs():
    x, y = excerpts(*(f"{'so ' * 50}{word}{' on' * 50}" for word in ("up", "down")))
    assert (len(x.split()), y) == (31, x.replace("up", "down"))
