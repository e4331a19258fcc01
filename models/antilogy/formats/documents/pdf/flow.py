"""Mends what the end of a line, a column or a page has broken: words and sentences."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from antilogy.core.text import word_set
from antilogy.formats.documents.pdf.lines import (
    DOUBLE_SPACING,
    FOOTNOTE,
    SMALL_TYPE,
    Line,
    usual_size,
)

_LONGEST_FOOTNOTE = 5  # In lines, if it is in the body's type.
_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN = re.compile(r"(?<![\w-])(\w[\w-]*)(?<!-)([-\u2010\u00ad])$")
_LONGEST_WORD = 80
# These begin compounds far more often than they are the first syllable of a word.
_TAKES_HYPHEN = word_set(
    "cross five four full half high ill large long low non one second self short small so third "
    "three two well"
)


def without_asides(
    lines: list[Line], asides: set[Line]
) -> tuple[list[Line], dict[Line, list[Line]]]:
    """Takes out each footnote, caption or aside that cuts a sentence, under the line before it."""
    size = usual_size(lines)
    asides = asides | {line for line in lines if line.size < SMALL_TYPE * size}
    asides |= set(_footnotes(lines))
    runs = [list(run) for _, run in groupby(lines, asides.__contains__)]
    body: list[Line] = []
    moved: dict[Line, list[Line]] = {}
    for index, run in enumerate(runs):
        has_neighbours = bool(body) and index + 1 < len(runs)
        if run[0] in asides and has_neighbours and _runs_on(body[-1], runs[index + 1][0], run):
            moved[body[-1]] = run
        else:
            body += run
    return body, moved


def _footnotes(lines: list[Line]) -> Iterator[Line]:
    """Those in the body's type: a mark after a gap, and a few lines that end the column."""
    ends = [i + 1 for i, pair in enumerate(pairwise(lines)) if Line.ends_column(*pair)]
    for start, end in pairwise([0, *ends]):
        for index in range(max(start + 1, end - _LONGEST_FOOTNOTE), end):
            line, above = lines[index], lines[index - 1]
            is_apart = line.baseline - above.baseline > DOUBLE_SPACING * line.size
            if is_apart and FOOTNOTE.match(line.text) and not above.is_finished:
                yield from lines[index:end] if lines[end - 1].is_finished else ()


def _runs_on(before: Line, after: Line, between: list[Line]) -> bool:
    """Whether one sentence goes on in a new column or page, past the lines between."""
    if not before.ends_column(after) or before.is_finished or abs(before.size - after.size) > 0.5:
        return False
    if after.starts_small:
        return True
    # A capital may start a name. Or else `before` was a heading, which is usually short.
    is_small = all(line.size < SMALL_TYPE * before.size for line in between)
    is_full = before.right - before.left > 0.7 * (after.right - after.left)
    return is_small and (is_full or bool(FOOTNOTE.match(between[0].text)))


def vocabulary(lines: list[Line]) -> set[str]:
    """The document's words in lower case, without the halves of broken ones."""
    text = re.sub(r"(?<![\w-])[\w-]++(?<=-)\n\w+", " ", "\n".join(line.text for line in lines))
    return set(_WORD.findall(text.lower()))


def with_whole_words(lines: list[Line], words: set[str]) -> list[Line]:
    """The rest of a broken word moves up."""
    mended: list[Line] = []
    for line in lines:
        broken = _BROKEN.search(mended[-1].text[-_LONGEST_WORD:]) if mended else None
        rest = _WORD.match(line.text)
        # As in "pre- and post-war".
        if not broken or not rest or rest[0] in ("and", "or"):
            mended.append(line)
            continue
        keeps_hyphen = broken[2] != "\u00ad" and _is_compound(broken[1], rest[0], words)
        moved, _, remainder = line.text.partition(" ")
        start = mended[-1].text if keeps_hyphen else mended[-1].text[:-1]
        mended[-1] = replace(mended[-1], text=start + moved)
        if remainder:
            mended.append(replace(line, text=remainder))
    return mended


def _is_compound(first: str, second: str, words: set[str]) -> bool:
    """Whether the hyphen belongs to the word. How the document spells it elsewhere decides."""
    changes_case = second[0].isupper() and not first.isupper()
    first, second = first.lower(), second.lower()
    if f"{first}-{second}" in words or first + second in words:
        return first + second not in words
    if changes_case or not (first + second[0]).isalpha():
        return True
    are_words = first in words and second in words and min(len(first), len(second)) > 2
    return are_words or (first in _TAKES_HYPHEN and len(second) > 3)
