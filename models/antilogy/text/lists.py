"""Finds the numbers of list items, whose full stops end no sentence."""

import re
from collections.abc import Iterator

from antilogy.core.text import Span
from antilogy.text.conventions import Conventions

_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_LETTERS = list("abcdefghijklmnopqrstuvwxyz")
_NUMBER = re.compile(r"(?<!\S)(\d{1,3}|[a-z]|[ivx]{2,4})\.(?=\s+(\S))")
_LEADS_LINE = re.compile(
    r"(?<![^\r\n])[ \t]*+((?:\d{1,3}\.){1,4}|(?:[IVX]{1,4}|[a-z])\.|\(?(?:\d{1,3}|[a-z])\)|•)\s"
)
_AFTER_STOP = re.compile(r"(?:\A|[\r\n]|[.?!:][\"'”’)\]]*)\s*\Z")
_AFTER_PAUSE = re.compile(r"[,;](?:\s+(?:and|or))?\s*\Z")
_WORD_BEFORE = re.compile(r"\b(\w*)\s*\Z")
_WORD_AFTER = re.compile(r"\s*(\w*)")
_FURTHEST = 2000  # Characters from one item to the next.

_Numbers = list[re.Match[str]]


def line_numbering(text: str) -> list[Span]:
    """The numbers and bullets that open a line."""
    return [match.span(1) for match in _LEADS_LINE.finditer(text)]


def inline_numbering(text: str, language: Conventions) -> list[Span]:
    """The numbers that count up, as in "1. It is cheap. 2. It is safe."."""
    numbers = [found for found in _NUMBER.finditer(text) if not _is_ordinal(found, language)]
    return [number.span() for run in _runs(numbers) if _is_list(run) for number in run]


def _is_ordinal(number: re.Match[str], language: Conventions) -> bool:
    before = _WORD_BEFORE.search(_before(number))
    after = _WORD_AFTER.match(number.string, number.end())
    return language.is_ordinal_between(before[1] if before else "", after[1] if after else "")


def _runs(numbers: _Numbers) -> list[_Numbers]:
    runs: list[_Numbers] = []
    awaiting: dict[str, _Numbers] = {}
    for number in numbers:
        run = awaiting.get(number[1])
        if not run or number.start() - run[-1].end() > _FURTHEST or not _follows(run[-1], number):
            if not _is_after(_AFTER_STOP, number):
                continue
            runs.append(run := [])
        run.append(number)
        awaiting |= dict.fromkeys(_successors(number[1]), run)
    return runs


def _follows(last: re.Match[str], number: re.Match[str]) -> bool:
    """In "1. I prefer option 2. It is cheap. 2. I object.", only the later 2 starts an item."""
    if number[1] not in _successors(last[1]):
        return False
    namesake = _NUMBER.search(number.string, number.end(), number.end() + _FURTHEST)
    return _is_after(_AFTER_STOP, number) or not namesake or namesake[1] != number[1]


def _successors(label: str) -> Iterator[str]:
    if label.isdecimal():
        yield str(int(label) + 1)
    for series in (_ROMAN, _LETTERS):
        if label in series[:-1]:
            yield series[series.index(label) + 1]


def _is_list(run: _Numbers) -> bool:
    """Two numbers may count up by chance, so they need punctuation to bear them out."""
    if len(run) != 2:
        return len(run) > 2
    first, second = run
    is_announced = _before(first).rstrip(" ").endswith(":")
    is_marked = _is_after(_AFTER_STOP, second) or _is_after(_AFTER_PAUSE, second)
    return is_marked or second[2].islower() or is_announced


def _is_after(pattern: re.Pattern[str], number: re.Match[str]) -> bool:
    return bool(pattern.search(_before(number)))


def _before(number: re.Match[str]) -> str:
    return number.string[max(0, number.start() - 10) : number.start()]
