"""The words in which two versions of a sentence differ, and whether those must change its sense."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from math import isclose
from typing import Literal, NamedTuple

import regex

from antilogy.core.text import Span, word_set
from antilogy.text.scripts import UNSPACED

_WORD = regex.compile(
    rf"\d+(?:[.,:]\d+)*|{UNSPACED}|can(?=not)|\p{{L}}+?(?=n['’]t)|n['’]t|[\p{{L}}\p{{M}}]+"
    r"|[\p{Sc}%<>≤≥]|(?<!\S)[-−](?=\d)",
    regex.VERSION1 | regex.IGNORECASE,
)
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_TENS = "thirty forty fifty sixty seventy eighty ninety"
_SPELLINGS = {
    **{word: str(value) for value, word in enumerate(_SMALL.split())},
    **{word: str(10 * value) for value, word in enumerate(_TENS.split(), 3)},
    **{"n't": "not", "n’t": "not", "ca": "can", "wo": "will", "percent": "%", "−": "-"},
}
_DATES = word_set(
    "january february march april may june july august september october november december "
    "monday tuesday wednesday thursday friday saturday sunday"
)
_SCALES = word_set("hundred thousand million billion trillion")
_DAYS_IN = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30.4, "year": 365}
_PERIODS = {period + plural for period in _DAYS_IN for plural in ("", "s")}
_SAME_DURATION = 0.1
"""Four weeks are a month."""
_INEXACT = word_set(
    "about above almost approximately around below between exceeded exceeding exceeds least most "
    "nearly over roughly some than to under within < > ≤ ≥"
)
_DUTIES = {"must": "duty", "shall": "duty", "should": "advice", "may": "leave", "can": "leave"}
_NEGATIONS = word_set("not never no")
_MARGIN_WORDS = 16
_DUMMY_VERBS = word_set("do does did")


class Edit(NamedTuple):
    """Where words were added or removed, the other side's span is empty."""

    x: Span
    y: Span
    swaps: Literal["figure", "duty", "negation"] | None
    """Set where it does that and no more, and so must change the meaning. A date is a figure."""


def words_of(text: str) -> list[str]:
    """Spelt alike where the sense is the same: "Thirty" and "30", "1,000" and "1000"."""
    return [_spelt(word) for word in _WORD.findall(text)]


def has_other_duration(text: str, claim: str) -> bool:
    """Whether the claim gives an exact length of time, and the text gives only others."""
    given = [days for days, _ in _durations(words_of(text))]
    return bool(given) and any(
        is_exact and not any(_is_as_long(days, other) for other in given)
        for days, is_exact in _durations(words_of(claim))
    )


def likeness(x: str, y: str) -> float:
    """The share of their words that the two have in common, in order."""
    return SequenceMatcher(None, words_of(x), words_of(y), autojunk=False).ratio()


def edits(x: str, y: str) -> Iterator[Edit]:
    """Case, spacing and punctuation make none."""
    old, new = words_of(x), words_of(y)
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    found = [opcode[1:] for opcode in matcher.get_opcodes() if opcode[0] != "equal"]
    for x_start, x_end, y_start, y_end in found:
        removed, added = old[x_start:x_end], new[y_start:y_end]
        spans = _span(x, x_start, x_end), _span(y, y_start, y_end)
        if _swaps_figure(removed, added) or _swaps_duration(removed, added):
            yield Edit(*spans, "figure")
        elif _swaps_duty(removed, added, is_negated=old[x_end : x_end + 1] == ["not"]):
            yield Edit(*spans, "duty")
        elif _negates(removed, added) and len(found) == 1:
            yield Edit(*spans, "negation")  # Another edit could make up for it.
        else:
            yield Edit(*spans, None)


def excerpts(x: str, y: str) -> tuple[str, str]:
    """The part of each in which they differ. A model overlooks one word in a long sentence."""
    found = list(edits(x, y))
    if not found:
        return x, y
    return _around(x, found[0].x[0], found[-1].x[1]), _around(y, found[0].y[0], found[-1].y[1])


def _around(text: str, start: int, end: int) -> str:
    before, after = text[:start].split(" "), text[end:].split(" ")
    return " ".join(before[-_MARGIN_WORDS:]) + text[start:end] + " ".join(after[:_MARGIN_WORDS])


def _spelt(word: str) -> str:
    word = word.casefold()
    return _SPELLINGS.get(word) or regex.sub(r",(?=\d{3}\b)|\.0+$", "", word)


def _span(text: str, first: int, stop: int) -> Span:
    spans = [word.span() for word in _WORD.finditer(text)]
    if first < stop:
        return spans[first][0], spans[stop - 1][1]
    gap = spans[first][0] if first < len(spans) else len(text)
    return gap, gap


def _swaps_figure(removed: list[str], added: list[str]) -> bool:
    """Like for like, since "14 days" for "2 weeks" and "1 million" for "1000000" are the same."""
    both = removed + added
    is_one_kind = all(word[0].isdigit() for word in both) or any(
        kind.issuperset(both) for kind in (_DATES, _SCALES, _PERIODS)
    )
    stems = [{word.removesuffix("s") for word in side} for side in (removed, added)]
    return len(removed) == len(added) and is_one_kind and stems[0] != stems[1]


def _swaps_duration(removed: list[str], added: list[str]) -> bool:
    old, new = ([days for days, _ in _durations(words)] for words in (removed, added))
    return len(removed) == len(added) == 2 and bool(old and new) and not _is_as_long(old[0], new[0])


def _durations(words: list[str]) -> Iterator[tuple[float, bool]]:
    """In days, each with whether it is exact. The verifier takes "50 days" for "three months"."""
    for before, count, period in zip(["", *words], words, words[1:], strict=False):
        if period in _PERIODS and regex.fullmatch(r"[0-9]+(?:\.[0-9]+)?", count):
            yield float(count) * _DAYS_IN[period.removesuffix("s")], before not in _INEXACT


def _is_as_long(days: float, other: float) -> bool:
    return isclose(days, other, rel_tol=_SAME_DURATION)


def _swaps_duty(removed: list[str], added: list[str], *, is_negated: bool) -> bool:
    """Both "must not" and "may not" forbid, but "should not" only advises."""
    duties = {_DUTIES.get(" ".join(side)) for side in (removed, added)}
    return None not in duties and len(duties) == 2 and ("advice" in duties or not is_negated)


def _negates(removed: list[str], added: list[str]) -> bool:
    """As "not" does, and "does not apply" for "applies", and "without" for "with"."""
    shorter, longer = sorted((removed, added), key=lambda words: (len(words), len("".join(words))))
    if len(shorter) == len(longer) == 1:
        return longer[0] == f"un{shorter[0]}" or [*shorter, *longer] == ["with", "without"]
    rest = [word for word in longer if word not in _NEGATIONS | _DUMMY_VERBS]
    is_same_verb = [word[:3] for word in rest] == [word[:3] for word in shorter]
    return is_same_verb and len(_NEGATIONS.intersection(longer)) == 1
