"""The words in which two versions of a sentence differ, and whether those must change its sense."""

from collections.abc import Iterator
from difflib import SequenceMatcher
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
_PERIODS = word_set("hours days weeks months years hour day week month year")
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
        if _swaps_figure(removed, added):
            yield Edit(*spans, "figure")
        elif _swaps_duty(removed, added) and old[x_end : x_end + 1] != ["not"]:
            yield Edit(*spans, "duty")  # But "must not" and "may not" both forbid.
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


def _swaps_duty(removed: list[str], added: list[str]) -> bool:
    duties = {_DUTIES.get(" ".join(side)) for side in (removed, added)}
    return None not in duties and len(duties) == 2


def _negates(removed: list[str], added: list[str]) -> bool:
    """As "not" does, and "does not apply" for "applies", and "without" for "with"."""
    shorter, longer = sorted((removed, added), key=lambda words: (len(words), len("".join(words))))
    if len(shorter) == len(longer) == 1:
        return longer[0] == f"un{shorter[0]}" or [*shorter, *longer] == ["with", "without"]
    rest = [word for word in longer if word not in _NEGATIONS | _DUMMY_VERBS]
    is_same_verb = [word[:3] for word in rest] == [word[:3] for word in shorter]
    return is_same_verb and len(_NEGATIONS.intersection(longer)) == 1
