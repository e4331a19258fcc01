"""Makes minimal pairs from real sentences, by changing one figure, unit, date or duty."""

import calendar
import random
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from antilogy.core.replies import Verdict
from antilogy.text.sentences import sentence_spans
from antilogy.training.corpora.examples import Group, Split, Statement

_WORDS = range(5, 29)
_VALIDATION_SHARE = 0.1
# Two such sentences can differ in a figure and both be true.
_VAGUE = re.compile(
    r"\?|\b(if|or|than|over|under|least|most|up to|about|around|almost|nearly|some|many|even|"
    r"could|might|may|would|can|not|no|never|say|example|like|when|within|after|before|since)\b|n['’]t",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<![\w.,/-])[1-9]\d{0,3}(?![\w/-]|[.,]\d)")
_YEARS = range(1800, 2100)
_SMALLER_UNITS = {"weeks": (7, "days"), "years": (12, "months"), "days": (24, "hours")}
_DURATION = re.compile(rf"\b([2-9]|10) ({'|'.join(_SMALLER_UNITS)})\b")
_UNITS = (("hours", "days", "weeks", "months", "years"), ("thousand", "million", "billion"))
_DATES = (tuple(calendar.month_name)[1:], tuple(calendar.day_name))
_DUTIES = {"must": "need not", "have to": "do not have to", "required to": "forbidden to"}
_ASIDE = re.compile(r" \([^()]+\)|, (which|because|and|but|so) [^,]+(?=[.!]$)")
_SCOPES = (
    ("In Ohio", "In Texas", "In Canada", "In Spain", "In Leeds", "In Osaka"),
    ("In the first case", "In the second case", "In the third case"),
    ("Under the old scheme", "Under the new scheme"),
    ("At the northern site", "At the southern site"),
)


def minimal_pairs(
    texts_in: Callable[[Path], Iterable[str]], folder: Path, split: Split
) -> list[Group]:
    """A text's sentences all fall in one split."""
    groups = []
    for text in dict.fromkeys(texts_in(folder)):
        rng = random.Random(text)
        if (rng.random() < _VALIDATION_SHARE) != (split == "validation"):
            continue
        for start, end in sentence_spans(text):
            sentence = " ".join(text[start:end].split())
            if len(sentence.split()) in _WORDS and (group := edited(sentence, rng)):
                groups.append(group)
    return groups


def edited(sentence: str, rng: random.Random) -> Group | None:
    """The sentence with a clash, the same clash on another subject, and perhaps a restatement.

    All are set in a place or case, so that only a change of it tells the first two apart.
    """
    clashes = [] if _VAGUE.search(sentence) else list(_clashes(sentence, rng))
    if not clashes:
        return None
    clash = rng.choice(clashes)
    here, elsewhere = rng.sample(rng.choice(_SCOPES), 2)
    partners: list[tuple[Statement, Verdict]] = [
        (_scoped(here, clash), "opposed"),
        (_scoped(elsewhere, clash), "unrelated"),
    ]
    if (restated := _restated(sentence)) != sentence:
        partners.append((_scoped(here, restated), "aligned"))
    return Group.of_pairs(here, _scoped(here, sentence), partners, in_context=False)


def _clashes(sentence: str, rng: random.Random) -> Iterator[str]:
    def replaced(match: re.Match[str], new: object) -> str:
        return f"{sentence[: match.start()]}{new}{sentence[match.end() :]}"

    for match in _NUMBER.finditer(sentence):
        number = int(match[0])
        near = number + rng.randint(1, 9)
        yield replaced(match, near if number in _YEARS else rng.choice([near, number * 10]))
    for kinds, before in ((_UNITS, r"(?<=\d )"), (_DATES, r"\b")):
        for names in kinds:
            for match in re.finditer(rf"{before}({'|'.join(names)})\b", sentence):
                yield replaced(match, rng.choice([name for name in names if name != match[0]]))
    for match in re.finditer(rf"\b({'|'.join(_DUTIES)})\b", sentence):
        yield replaced(match, _DUTIES[match[0]])


def _restated(sentence: str) -> str:
    """With a duration in a smaller unit, or else without a detail."""
    if match := _DURATION.search(sentence):
        factor, unit = _SMALLER_UNITS[match[2]]
        return _DURATION.sub(f"{int(match[1]) * factor} {unit}", sentence, count=1)
    return _ASIDE.sub("", sentence, count=1)


def _scoped(scope: str, sentence: str) -> Statement:
    is_name = sentence.split()[0] == "I" or sentence[1].isupper()
    return Statement(
        f"{scope}, {sentence if is_name else sentence[0].lower() + sentence[1:]}", None
    )
