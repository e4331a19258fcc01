"""Chinese, Hindi and right-to-left text in maps, terminals and tables."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antilogy.core.errors import InvalidInputError
from antilogy.formats.graphs.labels import broken
from antilogy.formats.terminal import aligned, one_line

CHINESE = "Uber 是一个很好的叫车平台，有竞争才有进步。我们赞成，但它必须在台湾缴税。"
MARK = "\u200e"


@pytest.mark.parametrize("ems", range(8, 16))
def test_chinese_fills_its_lines_and_no_stop_opens_one(ems):
    lines = list(broken(CHINESE, ems))
    assert "".join(lines) == CHINESE
    assert all(ems - 3 <= len(line) <= ems + 3 for line in lines[:-1])
    assert not any(line[0] in "，。" for line in lines)


@given(
    st.lists(st.sampled_from(["कि", "क़ी", "ดี", "好", "。", "a"])).map("".join), st.integers(1, 9)
)
def test_a_break_loses_nothing_and_parts_no_letter_from_its_marks(text, ems):
    lines = list(broken(text, ems))
    assert "".join(lines) == text
    assert not any(unicodedata.category(line[0]).startswith("M") for line in lines)


def test_a_terminals_columns_line_up_under_wide_and_combining_letters():
    assert aligned(["ward", "for"], [["北区", 1], ["Cafe\u0301", 2], ["台北市", 3]]) == [
        "ward    for",
        "北区    1",
        "Cafe\u0301    2",
        "台北市  3",
    ]
    assert one_line("台北市政府", 6) == "台北…"


def test_right_to_left_text_cannot_draw_in_the_figures_after_it():
    assert one_line("\u202bالشمال\u202c") == f"الشمال{MARK}"
    assert one_line("\u202eabc") == "abc"
    assert aligned(["a", "b"], [[one_line("شرق"), 12]])[1] == f"شرق{MARK}  12"


@pytest.mark.parametrize("first", ["我反对关闭这条街道。", "यह योजना बहुत महँगी है।"])
def test_a_first_row_that_is_a_sentence_is_no_header(table_of, first):
    with pytest.raises(InvalidInputError, match="looks like data, not a header"):
        table_of(f"{first},北\n{first * 2},南\n")


def test_an_arabic_question_is_a_header(table_of):
    question = "ما رأيك في إغلاق الشارع؟ اكتب بحرية."
    assert table_of(f"{question}\nأنا ضد إغلاق الشارع.\n").text_columns()[0].name == question
