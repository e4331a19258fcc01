"""Headings, lists and tables, and what each block is read with."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antilogy.formats.documents import placed_blocks
from support.outlines import outline

POLICY = """# Travel cover

## What is covered

We pay for:

- Lost bags
  - up to £500

## What is not covered

1. Skiing

| Ward | 2022 | 2023 |
|---|---|---|
| North | 41% | 48% |
| South | | 39% |
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markdown_keeps_its_structure(line_end):
    assert outline(POLICY.replace("\n", line_end)) == [
        "Travel cover > What is covered > We pay for:",
        "Travel cover > What is covered > We pay for: > Lost bags",
        "Travel cover > What is covered > We pay for: > Lost bags > up to £500",
        "Travel cover > What is not covered > Skiing",
        "Travel cover > What is not covered > Ward > North",
        "Travel cover > What is not covered > North > 2022 > 41%",
        "Travel cover > What is not covered > North > 2023 > 48%",
        "Travel cover > What is not covered > Ward > South",
        "Travel cover > What is not covered > South > 2023 > 39%",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Covered\n\n• Theft\n\nNot covered\n\n• Floods",
        "Covered\n- Theft\nNot covered\n- Floods",
        "**Covered**\n\n(a) Theft\n\n**Not covered**\n\n(b) Floods",
        "Covered\n=======\n\n* Theft\n\nNot covered\n===========\n\n    * Floods",
    ],
)
def test_plain_text_has_headings_too(text):
    assert outline(text) == ["Covered > Theft", "Not covered > Floods"]


@pytest.mark.parametrize(
    "text", ["The fee is £10.\n---", "The fee was set by the\nCouncil in May.", "Fee £10"]
)
def test_a_statement_is_no_heading(text):
    assert outline(f"{text}\n\nIt rose.") == [text.removesuffix("\n---"), "It rose."]


PIECES = ["\n", "\n\n", "\r\n", "# ", "- ", "1. ", "> ", "  ", "\t", "```\n", "**", "\0", "\\|"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "Word", "word.", "\n\n|a|b|\n|-|-|\n|c", "|"])))
def test_blocks_are_in_order_and_hold_no_outer_space(pieces):
    text = "".join(pieces)
    blocks = [placed.block for placed in placed_blocks(text)]
    assert all(before.end <= after.start for before, after in pairwise(blocks))
    for block in blocks:
        assert block.start >= 0
        assert text[block.start : block.end] == text[block.start : block.end].strip() != ""
