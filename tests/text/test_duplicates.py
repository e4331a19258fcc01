import pytest

from antilogy.text.duplicates import duplicates

CHINESE = (
    "我写信反对关闭图书馆的计划，我的家人多年来一直使用它，"
    "这是镇上唯一可以让学生安静做作业的地方，请议会重新考虑这个决定。"
)


def is_copy(first, second):
    return duplicates([(0, "for", first), (1, "for", second)]) == {1: 0}


@pytest.mark.parametrize(
    "pair",
    [
        ("Raise it by 5%", "Raise it by $5"),
        ("Charge £5", "Charge €5"),
        ("Set it to -5", "Set it to 5"),
        ("About 1.5 miles", "About 1-5 miles"),
        ("Cost > benefit", "Cost < benefit"),
        ("The plan 👍", "The plan 👎"),
        ("Rated ★", "Rated ★★★★★"),
        ("The plan :)", "The plan :("),
        ("यह काम है", "यह कीम है"),
        ("ดี", "ดู"),
        ("调到-5度", "调到5度"),
        ("ارفعوه ٥٪", "ارفعوه ٥"),
        ("我们大家都非常支持关闭这条街道的计划", "我们大家都非常反对关闭这条街道的计划"),
    ],
)
def test_a_sign_or_a_mark_makes_a_difference(pair):
    assert not is_copy(*pair)


@pytest.mark.parametrize(
    "pair",
    [
        ("Raise it by 5%", "raise it by 5 %."),
        ("Don't close the café", "Don’t close the cafe\u0301!"),
        ("Yes 👍", "yes 👍🏽"),
        ("यह अच्छा है।", "यह अच्छा है"),
        ("我反对，太贵了。", "我反对太贵了"),
        ("ＵＢＥＲ涨了５％", "Uber涨了5%"),
        ("أَرْفُضُ زيـــادة ١٫٥٪\u200f", "ارفض زيادة 1.5%"),
        ("\ufefb", "لا"),
        ("५ रुपये", "5 रुपये"),
        ("Straße ? Ещё нет", "STRASSE? еще нет"),
        (CHINESE, f"尊敬的议员：{CHINESE}王明"),
    ],
)
def test_spelling_and_greetings_make_none(pair):
    assert is_copy(*pair)
