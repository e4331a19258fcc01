import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antilogy.text.ordering import in_natural_order


@pytest.mark.parametrize(
    "names",
    [
        "Under 18|18-24|25–34|65|Over 65|Prefer not to say",
        "<5|5 to 9|10+",
        "east|North|Ward 2|Ward 10|Other",
        "Less than £9,000|£9,000 to £19,999|£20k+",
        "Under 6 months|6-12 months|More than a year|2-5 years|10 years",
        "Strongly agree|Agree|Neutral|Disagree|Strongly disagree|Don’t know",
        "Low|Medium|High",
        "March|April|May",
        "-2|-1|0|1.5|2",
        "2026-09-30|2026-10-02",
    ],
)
def test_natural_order(names):
    names = names.split("|")
    assert in_natural_order(random.Random(0).sample(names, len(names))) == names
    assert in_natural_order(names[::-1]) == names


@given(st.sets(st.text() | st.text("<a -1k.,$"), max_size=8))
def test_any_names_are_all_kept(names):
    assert sorted(in_natural_order(names)) == sorted(names)
