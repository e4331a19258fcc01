"""Cuts statements into remarks, each of which may raise a theme, and reads them back encoded."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from antilogy.analyses.passages import sentences_of
from antilogy.analyses.rounds import Answers, Round
from antilogy.analyses.statements import Statement, place
from antilogy.analyses.subjects import mean_cosine
from antilogy.analyses.substance import EMPTY_TEXTS, EmptyTexts, subject_words
from antilogy.analyses.themes.schema import ThemeOptions
from antilogy.analyses.vectors import encoding, quantised, stacked, vectors_of
from antilogy.core.replies import CampName
from antilogy.core.text import Span
from antilogy.doge.model import Doge
from antilogy.doge.placement import Placement
from antilogy.runtime.numerics import unit
from antilogy.runtime.sequences import Array, Plan
from antilogy.text.enumerations import item_spans
from antilogy.text.own_words import blanked, excerpt
from antilogy.text.words import stems

_FEWEST_WORDS = 2
_NEIGHBOURS_WEIGHT = 0.35
_ITEM_WORDS = 12  # The most that one item has.
_LIST_WORDS = 6  # The most that a list's items have on average.
_UNLIKE_ITEMS = 0.3  # The most that their mean cosine is.


class Cut(BaseModel):
    spans: list[Span]
    items: list[Span] = []
    """Of the lists within those."""
    camp: CampName | None = None
    stance: float = 0
    is_non_answer: bool = False
    blanked: str | None = None
    """The text with only the writer's own words left in place, if it has any others."""

    def own_words(self, text: str, start: int = 0, end: int | None = None) -> str:
        return excerpt(text, self.blanked or text, start, end)


class Remark(NamedTuple):
    number: int
    """Its statement's."""
    start: int
    end: int
    text: str
    vector: Array
    stance: float
    items: tuple["Remark", ...] = ()
    """Its parts between commas and conjunctions, each of which may raise a further theme."""
    is_item: bool = False

    @property
    def is_list(self) -> bool:
        """Whether it is little more than a few items, on different subjects."""
        if len(self.items) < 2 or sum(len(item.text) for item in self.items) < len(self.text) / 2:
            return False
        vectors = np.stack([item.vector for item in self.items])
        is_brief = len(self.text.split()) <= _LIST_WORDS * len(self.items)
        return is_brief and mean_cosine(vectors) < _UNLIKE_ITEMS


class CutStatement(NamedTuple):
    number: int
    is_trimmed: bool
    camp: CampName | None
    remarks: list[Remark]
    """Those that make a point."""
    is_non_answer: bool
    said: list[Remark]
    """Those, or else all its remarks: a reviewer may give even "Nothing" a theme."""

    @property
    def vector(self) -> bytes | None:
        """The mean of its remarks', as a job stores it."""
        vectors = [remark.vector for remark in self.said]
        return quantised(np.mean(vectors, 0)) if vectors else None


class References(NamedTuple):
    """What is encoded ahead of the remarks."""

    empty_texts: EmptyTexts
    context: tuple[str, Array] | None
    themes: Array
    examples: Array


def remark_spans(text: str, own: str) -> list[Span]:
    """The sentences of `own`, which is the text with all but the writer's words blanked.

    One that says too little, such as "Fix it!", joins its neighbour, unless a quotation parts them.
    """
    spans: list[Span] = []
    has_point = False
    for start, end in sentences_of(own):
        says_enough = len(stems(own[start:end])) >= _FEWEST_WORDS
        if spans and not (says_enough and has_point) and not text[spans[-1][1] : start].strip():
            start = spans.pop()[0]
        has_point |= says_enough
        spans.append((start, end))
    return spans


def _cut(model: Doge, options: ThemeOptions, rows: list[Statement]) -> Plan[list[Cut]]:
    """Without a context there are no camps, and the model is asked nothing."""
    cuts = [_cut_of(row.text) for row in rows]
    if options.context is None:
        return Plan([], lambda _: cuts)

    def placed(placements: list[Placement]) -> list[Cut]:
        for cut, placement in zip(cuts, placements, strict=True):
            cut.camp, cut.stance = placement.camp, placement.stance
            cut.is_non_answer = placement.reason == "no_answer"
        return cuts

    texts = (cut.own_words(row.text) for row, cut in zip(rows, cuts, strict=True))
    return place(model, options.context, texts).then(placed)


def _cut_of(text: str) -> Cut:
    own = blanked(text)
    spans = remark_spans(text, own)
    items = [
        (start, end)
        for span in spans
        for start, end in item_spans(own, *span)
        if len(own[start:end].split()) <= _ITEM_WORDS and subject_words(own[start:end])
    ]
    return Cut(spans=spans, items=items, blanked=None if own == text else own)


def given_themes(answers: Answers[ThemeOptions]) -> list[str]:
    """The user's own, if they can have a side. "Uniforms stop bullying" has one."""
    return answers.options.theme_texts if answers.options.context else []


def _place_themes(model: Doge, options: ThemeOptions, themes: list[str]) -> Plan[list[Placement]]:
    return place(model, options.context, themes)


def _texts(answers: Answers[ThemeOptions]) -> Iterator[str]:
    options = answers.options
    yield from (*EMPTY_TEXTS, *filter(None, [options.context]), *options.theme_texts)
    yield from options.examples
    for _, row, cut in answers.results(CUT):
        yield from (cut.own_words(row.text, *span) for span in (*cut.spans, *cut.items))


CUT = Round(Statement, Cut, _cut)
ENCODE = encoding(_texts)
PLACE_THEMES = Round(str, Placement, _place_themes, "place themes", given_themes)


def references_of(
    answers: Answers[ThemeOptions], vectors: Iterator[Array] | None = None
) -> References:
    options, vectors = answers.options, vectors or vectors_of(answers, ENCODE)
    empty_texts = EmptyTexts(stacked(vectors, len(EMPTY_TEXTS)))
    context = (options.context, next(vectors)) if options.context else None
    themes = stacked(vectors, len(options.codebook))
    return References(empty_texts, context, themes, stacked(vectors, len(options.examples)))


def statements_of(answers: Answers[ThemeOptions]) -> Iterator[CutStatement]:
    """Streamed anew on each call."""
    vectors = vectors_of(answers, ENCODE)
    empty_texts = references_of(answers, vectors).empty_texts
    for number, row, found in answers.results(CUT):
        remarks = _remarks(number, row.text, found, vectors)
        is_non_answer = all(
            empty_texts.is_non_answer(remark.text, remark.vector) for remark in remarks
        )
        is_non_answer = is_non_answer or (found.is_non_answer and len(remarks) == 1)
        points = (
            remark for remark in remarks if not empty_texts.is_empty(remark.text, remark.vector)
        )
        kept = [] if is_non_answer else _in_company(list(points))
        yield CutStatement(
            number, bool(found.blanked), found.camp, kept, is_non_answer, kept or remarks
        )


def _remarks(number: int, text: str, cut: Cut, vectors: Iterator[Array]) -> list[Remark]:
    wholes, items = (
        [
            Remark(number, *span, cut.own_words(text, *span), next(vectors), cut.stance)
            for span in own
        ]
        for own in (cut.spans, cut.items)
    )
    items = [item._replace(is_item=True) for item in items]
    return [
        whole._replace(items=tuple(i for i in items if whole.start <= i.start < whole.end))
        for whole in wholes
    ]


def _in_company(remarks: list[Remark]) -> list[Remark]:
    """A remark is usually on the subject of the one before or after it, and may not name that."""
    if len(remarks) < 2:
        return remarks
    vectors = np.stack([remark.vector for remark in remarks])
    around = np.zeros_like(vectors)
    around[1:] += vectors[:-1]
    around[:-1] += vectors[1:]
    blended = unit(vectors + _NEIGHBOURS_WEIGHT * unit(around))
    return [remark._replace(vector=vector) for remark, vector in zip(remarks, blended, strict=True)]
