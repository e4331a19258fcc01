from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from antilogy.analyses.polarization.camps import summarise, warnings_for
from antilogy.analyses.polarization.representatives import Placed
from antilogy.client import Client
from antilogy.core.replies import REASONS
from antilogy.doge.placement import Placement, packed, place
from antilogy.doge.settings import DogeCalibration
from antilogy.runtime.sequences import stacked
from antilogy.text.duplicates import duplicates

LETTER = (
    "I am writing to object to the planned closure of the library, which my family has used for "
    "years and which is the only quiet place in town where pupils can do their homework."
)
CONTEXT = "We should build the park"


def placed(*rows):
    """From (stance, point), and perhaps a reason."""
    found = []
    for number, (stance, point, *reason) in enumerate(rows):
        vector = np.eye(8)[point]
        placement = Placement(
            camp="neutral" if abs(stance) < 0.3 else "for" if stance > 0 else "against",
            stance=stance,
            confidence=0.9,
            relevance=float(reason in ([], ["no_side"])),
            reason=reason[0] if reason else None,
            truncated=False,
            embedding=packed(np.r_[stance, np.sqrt(1 - stance**2) * vector]),
        )
        found.append(Placed(number, f"Statement {number}", placement, vector))
    return found


def place_one(passages):
    return place(stacked(passages), [len(passages)], DogeCalibration(), [False])[0]


def summary(*rows):
    return summarise(lambda: placed(*rows))[0]


@pytest.mark.parametrize(
    ("stances", "index"),
    [
        ([1, 1], 0),
        ([0, 0], 0),
        ([1, -1], 1),
        ([0.5, -0.5], 0.5),
        ([1, 1, 1, -1], 0.5),
        ([1, -1, 0, 0], 0.5),
    ],
)
def test_the_polarization_index(stances, index):
    assert summary(*((stance, 0) for stance in stances)).polarization == index


def test_remarks_on_other_subjects_and_non_answers_do_not_move_the_index():
    debate = [(1, 0), (-1, 1), (0, 2, "no_side"), (0, 3, "no_side")]
    found = summary(*debate, *[(0, 4, "off_topic"), (0, 5, "no_answer")] * 9)
    assert (found.polarization, found.addressed) == (summary(*debate).polarization, 4)
    assert sum(found.histogram) == 4
    assert "Only 4 of the 22" in warnings_for(found)[0]
    assert warnings_for(summary(*debate)) == []


@given(st.lists(st.tuples(st.just(0), st.integers(0, 7), st.sampled_from(REASONS)), max_size=40))
def test_a_neutral_counts_towards_a_quotation_with_its_own_reason(rows):
    found, _, representatives = summarise(lambda: placed(*rows))
    quoted = found.camps["neutral"].representatives
    assert len(quoted) <= 5
    assert {each.index: each.count for each in quoted} == Counter(representatives)
    assert [rows[index][2] for index in representatives] == [reason for *_, reason in rows]
    assert all(each.reason == rows[each.index][2] for each in quoted)


@pytest.mark.parametrize(
    ("camps", "reasons", "expected"),
    [
        ([0.8, 0.1, 0.1], [0.1, 0.8, 0.1], ("for", 0.8, 0.91, None)),
        ([0.3, 0.3, 0.4], [0.1, 0.8, 0.1], ("neutral", 0.4, 0.64, "no_side")),
        ([0.1, 0.1, 0.8], [0.1, 0.8, 0.1], ("neutral", 0.8, 0.28, "off_topic")),
        ([0.1, 0.1, 0.8], [0.1, 0.1, 0.8], ("neutral", 0.8, 0.28, "no_answer")),
    ],
)
def test_confidence_relevance_and_reason(camps, reasons, expected):
    outputs = {"embedding": np.ones(2)}
    outputs |= {"stance": np.log(camps), "reason": np.log(reasons)}
    found = place_one([outputs])
    assert (found.camp, found.confidence, found.relevance, found.reason) == pytest.approx(expected)


def test_a_checkpoint_without_those_heads_gives_null(client):
    reply = client.polarization(CONTEXT, ["Cars keep a park"])
    (statement,) = reply.statements
    assert (reply.addressed, statement.relevance, statement.reason) == (None, None, None)
    assert (statement.representative, statement.confidence > 0.5) == (0, True)
    assert client.dichotomy(CONTEXT, "It is good", "It is bad").same_point is None


def test_a_trained_checkpoint_says_why_and_whether_two_share_a_point(adapters):
    texts = ["The park is good", "Cars keep a park", "Costs costs but costs", "?"]
    with Client(checkpoints=adapters) as client:
        reply = client.polarization(CONTEXT, texts)
        shared, apart = (
            client.dichotomy("park", "We close the park", other).same_point
            for other in ("We close the park not", "Cars keep a road")
        )
    assert [each.reason for each in reply.statements] == [None, *REASONS]
    assert reply.addressed == 2
    assert shared > 0.5 > apart


def test_representatives_make_different_points_and_count_their_own():
    camp = summary(*[(1, 0)] * 5, *[(0.9, 1)] * 3, (0.8, 2)).camps["for"]
    assert [(each.index, each.count) for each in camp.representatives] == [(0, 5), (5, 3), (8, 1)]


def test_a_bare_cheer_is_quoted_only_where_a_camp_says_nothing_else():
    def quoted(*texts):
        rows = placed(*((1, point) for point in range(len(texts))))
        rows = [row._replace(text=text) for row, text in zip(rows, texts, strict=True)]
        camp = summarise(lambda: rows, CONTEXT).summary.camps["for"]
        assert camp.count == len(texts)
        return [each.text for each in camp.representatives]

    cheers = ["Awesome!", "I fully support this great idea", "Yes, build the park"]
    assert quoted(*cheers, "Children have nowhere to play") == ["Children have nowhere to play"]
    assert quoted(*cheers) == cheers


@given(st.lists(st.tuples(st.floats(-1, 1), st.integers(0, 7)), max_size=60))
def test_every_statement_is_counted_once(rows):
    found = summary(*rows)
    assert sum(camp.count for camp in found.camps.values()) == len(rows)
    assert all(
        sum(r.count for r in camp.representatives) == camp.count for camp in found.camps.values()
    )
    ends = [end for pair in found.opposed_pairs for end in (pair.x, pair.y)]
    assert len(set(ends)) == len(ends) <= 40
    assert all(rows[pair.x][0] > 0 > rows[pair.y][0] for pair in found.opposed_pairs)
    scores = [pair.score for pair in found.opposed_pairs]
    assert scores == sorted(scores, reverse=True)


def test_copies_and_form_letters_are_flagged_and_other_texts_are_not():
    rows = [
        ("against", LETTER),
        ("against", "Keep it open."),
        ("against", f"Dear council, {LETTER} Yours, a reader"),
        ("against", "KEEP  IT OPEN!"),
        ("against", "Do not keep it open."),
        ("for", LETTER.replace("object to", "support")),
        ("against", f"Dear council, {LETTER} Yours, a reader"),
        ("against", " ".join(reversed(LETTER.split()))),
        ("neutral", "👍"),
        ("neutral", "👎"),
    ]
    assert duplicates((index, *row) for index, row in enumerate(rows)) == {2: 0, 3: 1, 6: 0}


def test_the_most_copied_texts_are_quoted(client):
    reply = client.polarization(CONTEXT, ["It is bad", "It is good", "it is  good", "It is good"])
    assert [each.duplicate_of for each in reply.statements] == [None, None, 1, 1]
    assert [dict(each) for each in reply.repeated] == [
        {"index": 1, "text": "It is good", "count": 3, "reason": None, "pinned": False}
    ]


@given(st.lists(st.integers(1, 4), min_size=1, max_size=9))
def test_statements_are_placed_together_as_they_are_alone(counts):
    rng = np.random.default_rng(0)
    names = ("stance", "reason", "embedding")
    own = [[{name: 3 * rng.normal(size=3) for name in names} for _ in range(n)] for n in counts]
    passages = stacked([passage for statement in own for passage in statement])
    found = place(passages, counts, DogeCalibration(), [False] * len(counts))
    assert found == list(map(place_one, own))


def test_an_opinion_after_pages_of_background_decides_the_camp():
    vectors = {"embedding": np.ones(2)}
    background, opinion = (
        vectors | {"stance": np.array(logits)} for logits in ([0, 0, 4], [0, 4, 0])
    )
    assert place_one([background] * 8 + [opinion]).camp == "against"


def test_a_statement_joins_its_likeliest_camp_even_under_a_half():
    torn = {"embedding": np.ones(2), "stance": np.log([0.38, 0.42, 0.2])}
    assert place_one([torn]).camp == "against"


def test_a_long_response_is_read_to_its_end(client):
    long = ["Cars keep a park " * 200 + end * 60 for end in ("It is good ", "It is bad ")]
    first, second = client.polarization(CONTEXT, long).statements
    assert first.stance != second.stance
    assert not first.truncated


def test_counterarguments_oppose_or_are_not_given(client):
    candidates = ["It is good", "It is bad", "Cars keep a park", "It is bad"]
    (found,) = client.counterarguments(CONTEXT, "The park is good", candidates).results
    pair = client.dichotomy(CONTEXT, "The park is good", "It is bad")
    assert (found.index, found.text) == (1, "It is bad")
    assert (found.score, found.probability) == pytest.approx(
        (pair.score, pair.probabilities.opposed), abs=1e-3
    )
    assert client.counterarguments(CONTEXT, "The park is good", candidates[::2]).results == []
