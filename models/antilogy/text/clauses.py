"""Splits sentences into propositions where a connective joins a reason or an objection."""

import re
from collections.abc import Iterator

from antilogy.core.text import Span
from antilogy.text.sentences import sentence_spans, spans_between

LONGEST = 500
"""Characters. A longer run is cut at a pause, so that the model reads all of it."""

_SUBJECT = r"(?:i|we|you|he|she|it|they|there|this|that|these|those|nobody|everyone)\b"
_NOUN_PHRASE = r"(?:the|a|an|my|our|your|his|her|its|their|no|most|many|some)\b"
_CONNECTIVE = re.compile(
    rf"""
      (?<=;)\s
    | (?<=[,–—])\s++(?=(?:
          (?:but|yet)\s(?!also\b|rather\b)
        | so\s(?!that\b|far\b|much\b|many\b|long\b|to\b|as\b)
        | (?:as|while|for)\s{_SUBJECT}
        | (?:as|while)\s{_NOUN_PHRASE}
        | since\s(?!then\b|\d)
        | (?:though|even\sif|except\sthat|given\sthat|which\s(?:means|shows|suggests|is\swhy))\s
        | (?:and\s)?(?:therefore|thus|hence|consequently)\s
        | and\s(?:so|yet)\s(?:{_SUBJECT}|{_NOUN_PHRASE})
      ))
    | (?<!\bnot)(?<!\bjust)(?<!\bis)(?<!\bwas)(?<!['’]s)(?<!\bonly)(?<!\band)(?<!\bbut)
      (?<!\bor)(?<!\bdo)(?<!\s)
      \s++(?=(?:
          (?:(?:mainly|mostly|partly|simply|largely)\s)?because\s(?!of\b)
        | (?:although|even\sthough|whereas)\s
        | but\s(?:{_SUBJECT}|{_NOUN_PHRASE}\s\S++\s\S)
        | (?:so|and\stherefore)\s(?!that\b)(?:{_SUBJECT}|(?:the|my|our|your|their)\s)
      ))
    """,
    re.IGNORECASE | re.VERBOSE,
)
_OPENING_CLAUSE = re.compile(
    r"(?:although|(?:even\s)?though|because(?!\sof\b)|whereas|given\sthat|(?:since|while)(?!\s\d))"
    r"(?:\s++[^\s,]++){2,30}?,(?=\s)",
    re.IGNORECASE,
)
_PAUSES = (re.compile(r"[;:]\s|[\n；：؛]"), re.compile(r",\s|[，、،]"), re.compile(r"\s"))


def proposition_spans(text: str) -> list[Span]:
    """Spans in order, which between them hold everything but white space."""
    return [
        piece
        for start, end in sentence_spans(text)
        for clause in spans_between(text, [start + cut for cut in _clause_cuts(text[start:end])])
        for piece in spans_between(text, length_cuts(text, *clause))
    ]


def _clause_cuts(sentence: str) -> list[int]:
    found = [match.start() for match in _CONNECTIVE.finditer(sentence)]
    if opening := _OPENING_CLAUSE.match(sentence):
        found.append(opening.end())
    cuts = [0]
    for cut in sorted(found):
        left, right = sentence[max(cuts[-1], cut - LONGEST) : cut], sentence[cut : cut + LONGEST]
        in_brackets = left.count("(") > left.count(")")
        if len(left.split()) >= 2 and len(right.split()) >= 3 and not in_brackets:
            cuts.append(cut)
    return [*cuts, len(sentence)]


def length_cuts(text: str, start: int, end: int) -> Iterator[int]:
    yield start
    while end - start > LONGEST:
        low, high = start + LONGEST // 3, start + LONGEST
        pauses = ([match.end() for match in pause.finditer(text, low, high)] for pause in _PAUSES)
        start = next((found[-1] for found in pauses if found), high)
        yield start
    yield end
