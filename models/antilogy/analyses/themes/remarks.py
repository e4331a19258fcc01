"""Cuts statements into remarks, each of which may raise a theme, and reads them back encoded."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from antilogy.analyses.analysis import Answers, TextRow
from antilogy.analyses.passages import sentences_of
from antilogy.analyses.polarization import place
from antilogy.analyses.substance import EMPTY_TEXTS, Emptiness
from antilogy.analyses.vectors import stacked, vectors_of
from antilogy.core.replies import CampName
from antilogy.core.requests import BLANK_CELL
from antilogy.core.text import Span, storable
from antilogy.doge.model import Doge
from antilogy.doge.placement import Placement
from antilogy.runtime.numerics import unit
from antilogy.runtime.sequences import Array, Plan
from antilogy.text.words import stems

ENCODED, GIVEN_THEMES, RIVALS = 1, 2, 3
_FEWEST_WORDS = 2
_NEIGHBOURS_WEIGHT = 0.35


class Cut(BaseModel):
    spans: list[Span]
    camp: CampName | None = None
    stance: float = 0
    is_non_answer: bool = False


class Remark(NamedTuple):
    number: int
    """Its statement's."""
    start: int
    end: int
    text: str
    vector: Array
    stance: float


class Statement(NamedTuple):
    number: int
    text: str
    camp: CampName | None
    remarks: list[Remark]
    """Those that make a point."""
    is_non_answer: bool


class References(NamedTuple):
    """What is encoded ahead of the remarks."""

    emptiness: Emptiness
    context: tuple[str, Array] | None
    themes: Array


def remark_spans(text: str) -> list[Span]:
    """Sentences. One that says too little by itself, such as "Fix it!", joins its neighbour."""
    spans: list[Span] = []
    has_point = False
    for start, end in sentences_of(text):
        says_enough = len(stems(text[start:end])) >= _FEWEST_WORDS
        if spans and not (says_enough and has_point):
            start = spans.pop()[0]
        has_point |= says_enough
        spans.append((start, end))
    return spans


def cut(model: Doge, options: Any, rows: list[TextRow]) -> Plan[list[Cut]]:
    """Without a context there are no camps, and the model is asked nothing."""
    if options.context is None:
        return Plan([], lambda _: [Cut(spans=remark_spans(row.text)) for row in rows])

    def placed(placements: list[Placement]) -> list[Cut]:
        return [
            Cut(
                spans=remark_spans(row.text),
                camp=each.camp,
                stance=each.stance,
                is_non_answer=each.reason == "no_answer",
            )
            for row, each in zip(rows, placements, strict=True)
        ]

    return place(model, options, [row.text for row in rows]).then(placed)


def given_themes(answers: Answers) -> list[str]:
    """The user's own, if they can have a side. "Uniforms stop bullying" has one."""
    return list(answers.options.themes or ()) if answers.options.context else []


def texts(answers: Answers) -> Iterator[str]:
    options = answers.options
    yield from (*EMPTY_TEXTS, *filter(None, [options.context]), *(options.themes or ()))
    for _, text, found in cuts_of(answers):
        yield from (text[start:end] for start, end in found.spans)


def cuts_of(answers: Answers) -> Iterator[tuple[int, str, Cut]]:
    for number, sent, found in answers.results(Cut):
        yield number, "" if sent == BLANK_CELL else storable(sent), found


def references_of(answers: Answers, vectors: Iterator[Array] | None = None) -> References:
    options, vectors = answers.options, vectors or vectors_of(answers, ENCODED)
    emptiness = Emptiness(stacked(vectors, len(EMPTY_TEXTS)))
    context = (options.context, next(vectors)) if options.context else None
    return References(emptiness, context, stacked(vectors, len(options.themes or ())))


def statements_of(answers: Answers) -> Iterator[Statement]:
    """Streamed anew on each call."""
    vectors = vectors_of(answers, ENCODED)
    emptiness = references_of(answers, vectors).emptiness
    for number, text, found in cuts_of(answers):
        remarks = [
            Remark(number, start, end, text[start:end], vector, found.stance)
            for (start, end), vector in zip(
                found.spans, islice(vectors, len(found.spans)), strict=True
            )
        ]
        is_non_answer = all(emptiness.is_non_answer(each.text, each.vector) for each in remarks)
        if is_non_answer := is_non_answer or (found.is_non_answer and len(remarks) == 1):
            remarks = []
        points = [each for each in remarks if not emptiness.is_empty(each.text, each.vector)]
        yield Statement(number, text, found.camp, _in_company(points), is_non_answer)


def _in_company(remarks: list[Remark]) -> list[Remark]:
    """A remark is usually on the subject of the one before or after it, and may not name that."""
    if len(remarks) < 2:
        return remarks
    vectors = np.stack([each.vector for each in remarks])
    around = np.zeros_like(vectors)
    around[1:] += vectors[:-1]
    around[:-1] += vectors[1:]
    blended = unit(vectors + _NEIGHBOURS_WEIGHT * unit(around))
    return [each._replace(vector=vector) for each, vector in zip(remarks, blended, strict=True)]
