import pytest
from hypothesis import given
from hypothesis import strategies as st

from antilogy.analyses.evidence.claims import claims_in


def hypotheses(draft):
    return [claim.hypothesis for claim in claims_in(draft)]


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        (
            "The hall opened in 2021, cost £4m and employs 35 people.",
            "The hall opened in 2021.|The hall cost £4m.|The hall employs 35 people.",
        ),
        ("Visits rose by 12%, but costs doubled.", "Visits rose by 12%.|Costs doubled."),
        (
            "In 2021, rents rose and the mayor left.",
            "In 2021, rents rose.|In 2021, the mayor left.",
        ),
        ("The hall is new. Its roof leaks.", "The hall is new.|The hall's roof leaks."),
        ("The fees were cut. They are low.", "The fees were cut.|The fees are low."),
        ("The town built a pool. It is long.", "The town built a pool.|It is long."),
        (
            "It covers:\n\n- flood damage\n- **Theft** is covered.",
            "It covers: flood damage|Theft is covered.",
        ),
        ("Mary Smith ran the hall. She left.", "Mary Smith ran the hall.|Mary Smith left."),
        ("# Smith v. the town of Nowhereton: a short note for the editor\n\nIt won.", "It won."),
        ("# Summary\n\nIs it safe? The hall is safe", "The hall is safe"),
    ],
)
def test_a_draft_is_cut_into_facts_that_stand_alone(draft, expected):
    assert hypotheses(draft) == expected.split("|")


@pytest.mark.parametrize(
    "sentence",
    [
        "He was arrested and charged with fraud.",
        "If you pay late, you lose the discount and we charge a fee.",
        "She denied that rents rose and the mayor left.",
        "Smith and Jones sell fish and chips.",
        "The hall closed because the roof fell and the walls were damp.",
    ],
)
def test_a_sentence_whose_parts_depend_on_each_other_stays_whole(sentence):
    assert hypotheses(sentence) == [sentence]


@pytest.mark.parametrize(
    "draft",
    [
        "Nobody was hurt. He was charged.",
        "No fees were cut. They are low.",
        "There was a fire. It was large.",
        "We were late. It was dark.",
        "The prosecutor was late. He was sentenced.",
        "Mary Smith was late. It was dark.",
        "Mary Smith met Susan Jones. She was late.",
        "The hall is new.\n\nIt was dark.",
    ],
)
def test_a_pronoun_that_may_mean_something_else_stays(draft):
    *_, claim = claims_in(draft)
    assert claim.hypothesis == claim.text


PIECES = ["It", "rose", "is", "the hall", "and", ",", ";", ".", "In 2020,", "\n\n", "- ", "😀", "|"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map(" ".join))
def test_claims_are_in_order_and_cite_the_draft(draft):
    end = 0
    for claim in claims_in(draft):
        assert end <= claim.start < claim.end
        assert claim.text == draft[claim.start : (end := claim.end)]
