"""Cuts a source into passages: each sentence, with the ones before it that it leans on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from antilogy.core.text import Span
from antilogy.text.clauses import LONGEST, length_cuts
from antilogy.text.scripts import QUESTION_MARKS, final_stop
from antilogy.text.sentences import sentence_spans, spans_between

MOST_SENTENCES = 3
_FRAGMENT_WORDS = 3
_WORD = re.compile(r"\w+")
_REFERS_BACK = re.compile(
    r"""
    [\W\d]*+
    (?:
        (?:its|their|his|her|such|both(?!\s\S+\sand\b)|the\s(?:former|latter))\b
      | (?:\w+\s){1,2}of\s(?:them|these|those|it)\b
      | (?:                                         # "However,", "In 2019", "Last year"
          (?:and|but|yet|so|then|however|instead|overall|also|now|today|later|meanwhile),?\s
        | (?:in|by|on|at|since|until|after|before|last|next|this)(?:\s[\w-]+){1,2}?,?\s
        )?
        (?:
            (?:they|he|she|these|that)\b
          | those\b(?!\swho\b)
          | this\b(?!\s(?:paper|article|report|study|document|policy|agreement|contract
                         |year|month|week|morning|spring|summer|autumn|winter)\b)
          | it\b(?!\s(?:\w+\s){1,3}(?:that|whether)\b)  # Not "It was agreed that".
        )
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Window(NamedTuple):
    """`text[start:end]` is a passage, and `text[before:after]` adds a sentence on each side."""

    before: int
    start: int
    end: int
    after: int


def sentences_of(text: str) -> list[Span]:
    """One that runs on, as a table or a transcript may, is cut at its pauses."""
    return [
        piece
        for start, end in sentence_spans(text)
        for piece in (
            spans_between(text, length_cuts(text, start, end))
            if end - start > 2 * LONGEST
            else [(start, end)]
        )
    ]


def windows(text: str) -> Iterator[Window]:
    """In the order of their ends. Questions and headings assert nothing, and so end none."""
    spans = sentences_of(text)
    sentences = [text[start:end] for start, end in spans]
    for last, sentence in enumerate(sentences):
        is_followed = last + 1 < len(spans)
        if _is_question(sentence) or (is_followed and _is_heading(sentence)):
            continue
        first = last
        while (
            first
            and last - first + 1 < MOST_SENTENCES
            and _leans(*sentences[first - 1 : first + 1])
        ):
            first -= 1
        before, after = spans[max(first - 1, 0)], spans[last + is_followed]
        yield Window(before[0], spans[first][0], spans[last][1], after[1])


def _leans(previous: str, sentence: str) -> bool:
    if _is_heading(sentence) or _is_question(sentence):
        return False
    is_lead_in = previous.endswith(":") or _is_heading(previous)
    is_answer = _is_question(previous)
    return bool(_REFERS_BACK.match(sentence)) or is_answer or (is_lead_in and _is_short(sentence))


def _is_question(sentence: str) -> bool:
    return final_stop(sentence) in QUESTION_MARKS


def _is_heading(sentence: str) -> bool:
    if final_stop(sentence):
        return False
    has_figure = any(map(str.isdigit, sentence.lstrip("#0123456789. ")))
    is_bare = _is_short(sentence) and not has_figure and sentence[0] not in "-*•"
    return is_bare or (sentence.startswith("#") and _is_short(sentence, 2 * _FRAGMENT_WORDS))


def _is_short(sentence: str, words: int = _FRAGMENT_WORDS) -> bool:
    """The length in characters counts too, for scripts that put no spaces between words."""
    return len(sentence) <= 15 * words and len(_WORD.findall(sentence)) <= words
