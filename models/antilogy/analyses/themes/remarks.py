"""Cuts statements into remarks, each of which may raise a theme, and reads them back encoded."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from antilogy.analyses.passages import sentences_of
from antilogy.analyses.rounds import Answers, Round
from antilogy.analyses.statements import Statement, place
from antilogy.analyses.substance import EMPTY_TEXTS, Emptiness
from antilogy.analyses.themes.schema import Theming
from antilogy.analyses.vectors import encoding, quantised, stacked, vectors_of
from antilogy.core.replies import CampName
from antilogy.core.text import Span
from antilogy.doge.model import Doge
from antilogy.doge.placement import Placement
from antilogy.runtime.numerics import unit
from antilogy.runtime.sequences import Array, Plan
from antilogy.text.words import stems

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


class CutStatement(NamedTuple):
    number: int
    text: str
    camp: CampName | None
    remarks: list[Remark]
    """Those that make a point."""
    is_non_answer: bool

    @property
    def vector(self) -> bytes | None:
        """The mean of its remarks', as a job stores it."""
        vectors = [remark.vector for remark in self.remarks]
        return quantised(np.mean(vectors, 0)) if vectors else None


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


def _cut(model: Doge, options: Theming, rows: list[Statement]) -> Plan[list[Cut]]:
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

    return place(model, options.context, [row.text for row in rows]).then(placed)


def given_themes(answers: Answers[Theming]) -> list[str]:
    """The user's own, if they can have a side. "Uniforms stop bullying" has one."""
    return list(answers.options.themes or ()) if answers.options.context else []


def _place_themes(model: Doge, options: Theming, themes: list[str]) -> Plan[list[Placement]]:
    return place(model, options.context, themes)


def _texts(answers: Answers[Theming]) -> Iterator[str]:
    options = answers.options
    yield from (*EMPTY_TEXTS, *filter(None, [options.context]), *(options.themes or ()))
    for _, row, cut in answers.results(CUT):
        yield from (row.text[start:end] for start, end in cut.spans)


CUT = Round(Statement, Cut, _cut)
ENCODE = encoding(_texts)
PLACE_THEMES = Round(str, Placement, _place_themes, "place themes", given_themes)


def references_of(answers: Answers[Theming], vectors: Iterator[Array] | None = None) -> References:
    options, vectors = answers.options, vectors or vectors_of(answers, ENCODE)
    emptiness = Emptiness(stacked(vectors, len(EMPTY_TEXTS)))
    context = (options.context, next(vectors)) if options.context else None
    return References(emptiness, context, stacked(vectors, len(options.themes or ())))


def statements_of(answers: Answers[Theming]) -> Iterator[CutStatement]:
    """Streamed anew on each call."""
    vectors = vectors_of(answers, ENCODE)
    emptiness = references_of(answers, vectors).emptiness
    for number, row, found in answers.results(CUT):
        remarks = [
            Remark(number, start, end, row.text[start:end], vector, found.stance)
            for (start, end), vector in zip(
                found.spans, islice(vectors, len(found.spans)), strict=True
            )
        ]
        is_non_answer = all(emptiness.is_non_answer(each.text, each.vector) for each in remarks)
        if is_non_answer := is_non_answer or (found.is_non_answer and len(remarks) == 1):
            remarks = []
        points = [each for each in remarks if not emptiness.is_empty(each.text, each.vector)]
        yield CutStatement(number, row.text, found.camp, _in_company(points), is_non_answer)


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
