import pytest

from antilogy.text.enumerations import item_spans


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("Fix roads, cut taxes and build homes", ["Fix roads", "cut taxes", "build homes"]),
        ("1) parks 2) buses", ["parks", "buses"]),
        ("Spend $1,000 on sand-pits; open at 9:30", ["Spend $1,000 on sand-pits", "open at 9:30"]),
        ("Mehr Busse und weniger Lärm", ["Mehr Busse", "weniger Lärm"]),
        ("公园、公交", ["公园", "公交"]),
        ("The island needs more ferries", []),
    ],
)
def test_a_list_is_cut_into_its_items(text, items):
    assert [text[start:end] for start, end in item_spans(text, 0, len(text))] == items
