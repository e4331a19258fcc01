"""The candidates that most oppose a statement, and where each stands in its file."""

import heapq
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, Field, StrictBool, StrictInt, model_validator

from antilogy.analyses import samples
from antilogy.analyses.analysis import Analysis, Conclusion, Route
from antilogy.analyses.counterarguments.replies import Counterargument, CounterargumentsReply
from antilogy.analyses.presenting import Command, Layout, Presenter, Result
from antilogy.analyses.reading import File, Files, QuestionRows, SentRow, refuse_table_options
from antilogy.analyses.rounds import AnsweredRow, Answers, Round, TextRow
from antilogy.analyses.vectors import ENCODER
from antilogy.core.errors import InvalidInputError
from antilogy.core.records import Fields
from antilogy.core.replies import Dichotomy
from antilogy.core.requests import InContext, ItemId, StatementPair, Text, Texts
from antilogy.core.settings import Settings
from antilogy.doge.model import Doge
from antilogy.encoder.model import Encoder
from antilogy.formats.tables import ColumnChoice
from antilogy.formats.terminal import one_line
from antilogy.runtime.numerics import unit
from antilogy.runtime.sequences import Array, Plan
from antilogy.text.sentences import sentence_spans

_POINT_WEIGHT = 4  # Chosen on the microtexts' training topics.
_FEWEST_VERIFIED, _VERIFIED_A_RESULT = 256, 10
_ID_COUNT = "ids has {:,} entries for {:,} candidates; send one for each"
_CITED = ["text", "file", "row", "start", "end"]
"""`row` counts a table's rows of data from 1."""
_SPAN = ["text", "start", "end"]


class Search(InContext):
    statement: Text = Field(description="What to find objections to.")
    top_k: Annotated[StrictInt, Field(ge=1, le=1000)] = Field(
        default=5, description="How many to give at most."
    )
    ids: list[ItemId] | None = Field(
        default=None, fail_fast=True, description="One for each candidate, echoed in the results."
    )


class CounterargumentsRequest(Search):
    candidates: Texts

    @model_validator(mode="after")
    def _an_id_for_each(self) -> Self:
        if self.ids is not None and len(self.ids) != len(self.candidates):
            raise ValueError(_ID_COUNT.format(len(self.ids), len(self.candidates)))
        return self


class CandidateReading(ColumnChoice):
    cite: StrictBool = Field(
        default=False, description="Add the file, row and offsets even for a single file."
    )


class Nearness(BaseModel):
    """A candidate's cosine with the statement, by the sentence encoder."""

    cosine: float
    beyond_context: float
    """The same, without what either shares with the context."""


class Candidate(NamedTuple):
    number: int
    text: str
    beyond_context: float


class Opposition(BaseModel):
    score: float
    probability: float
    strength: float
    truncated: bool


def _measure(model: Encoder, options: Search, rows: list[TextRow]) -> Plan[list[Nearness]]:
    def measured(found: Array) -> list[Nearness]:
        context, vectors = found[0], found[1:]
        rest = unit(vectors - np.outer(vectors @ context, context))
        cosines = zip(vectors[1:] @ vectors[0], rest[1:] @ rest[0], strict=True)
        return [Nearness(cosine=whole, beyond_context=beyond) for whole, beyond in cosines]

    texts = [options.context, options.statement, *(row.text for row in rows)]
    return model.plan_vectors(texts).then(measured)


def _shortlist(answers: Answers[Search]) -> list[Candidate]:
    """The nearest distinct candidates. In a small input, that is all."""
    size = max(_FEWEST_VERIFIED, _VERIFIED_A_RESULT * answers.options.top_k)
    heap: list[tuple[float, int, float, str]] = []
    held: set[str] = set()
    for index, row, nearness in answers.results(_MEASURE):
        if (text := row.text) not in held:
            held.add(text)
            heapq.heappush(heap, (nearness.cosine, -index, nearness.beyond_context, text))
            if len(heap) > size:
                held.remove(heapq.heappop(heap)[-1])
    return sorted(Candidate(-negated, text, cosine) for _, negated, cosine, text in heap)


def _verify(model: Doge, options: Search, rows: list[Candidate]) -> Plan[list[Opposition | None]]:
    def opposition(row: Candidate, verdict: Dichotomy) -> Opposition | None:
        if verdict.relation != "opposed":
            return None
        probability = verdict.probabilities.opposed
        strength = probability * ((1 + row.beyond_context) / 2) ** _POINT_WEIGHT
        return Opposition(probability=probability, strength=strength, **dict(verdict))

    pairs = [
        StatementPair(context=options.context, x=options.statement, y=row.text) for row in rows
    ]
    return model.plan_pairs(pairs).then(lambda verdicts: list(map(opposition, rows, verdicts)))


_MEASURE = Round(TextRow, Nearness, _measure, model=ENCODER)
_VERIFY = Round(Candidate, Opposition, _verify, "verify", _shortlist)


def _ranked(result: Result) -> list[AnsweredRow]:
    found = (row for row in result.rows() if row.result.get("rank"))
    return sorted(found, key=lambda row: row.result["rank"])


class CounterargumentsPresenter(Presenter):
    command = Command(
        "counterarguments",
        "Find the sentences that most oppose a statement, and say where they stand.",
        "Documents, folders or tables to search.",
        layout="ranked",
        reading={"cite": True, "ids": None},
    )
    layouts = {
        "rows": Layout(("rank", "score", "probability", "note")),
        "ranked": Layout(("probability", "score", "strength"), _ranked, digits=None),
    }

    def overview(self, result: Result) -> Fields:
        columns = result.columns or []
        if columns[: len(_CITED)] != _CITED:
            return result.summary
        results = [
            dict(zip(columns, row.cells or (), strict=True)) | found
            for found, row in zip(result.summary["results"], _ranked(result), strict=True)
        ]
        return result.summary | {"results": results}

    def lists(self, result: Result) -> Mapping[str, Iterable[object]]:
        return {"errors": result.errors()}

    def describe(self, result: Result) -> Iterator[str]:
        if not (results := self.overview(result)["results"]):
            count, verified = sum(1 for _ in result.rows()), result.summary.get("verified", 0)
            which = f"{verified:,} nearest of the " if _FEWEST_VERIFIED <= verified < count else ""
            yield f"None of the {which}{count:,} passages opposes the statement."
        for rank, found in enumerate(results, 1):
            yield f"{rank}. {one_line(found['text'])}"
            yield f"   {one_line(_citation(found))}; opposed: {found['probability']:.0%}"


class Counterarguments(Analysis[Search]):
    name, options, rows_field, reading = "counterarguments", Search, "candidates", CandidateReading
    rounds = (_MEASURE, _VERIFY)
    presenter = CounterargumentsPresenter()
    routes = (
        Route(
            "counterarguments",
            "Which candidates most oppose a statement?",
            CounterargumentsRequest,
            CounterargumentsReply,
            {
                "candidates": {
                    "context": samples.CONTEXT,
                    "statement": samples.AGAINST,
                    "candidates": [samples.FOR, "People on foot spend more in shops than drivers."],
                }
            },
        ),
    )

    def admitted(
        self, entries: Iterable[SentRow], options: Search, settings: Settings
    ) -> Iterator[SentRow]:
        count = 0
        for entry in entries:
            count += 1
            yield entry
        if options.ids is not None and len(options.ids) != count:
            raise InvalidInputError(f"{_ID_COUNT.format(len(options.ids), count)}.")

    def read(self, files: Files, reading: CandidateReading) -> list[QuestionRows]:
        """Several columns are searched as one, so the citation has to say which it is."""
        if all(file.is_document for file in files.files):
            refuse_table_options(reading)
        if len(reading.column) > 1:
            columns = [*_CITED, "column", "page"]
        elif reading.cite or not files.only:
            columns = [*_CITED, "page"]
        elif files.only.is_document:
            columns = [*_SPAN, "page"]
        else:
            return files.texts(reading)
        passages = (
            {"file": file.name} | passage
            for file in files.files
            for passage in _passages(files, file, reading)
        )
        return [
            QuestionRows(
                columns, ((found["text"], [*map(found.get, columns)]) for found in passages)
            )
        ]

    def conclude(self, answers: Answers[Search]) -> Conclusion:
        ids = answers.options.ids
        opposed = [
            Counterargument(index=index, id=ids[index] if ids else None, text=text, **dict(found))
            for _, (index, text, _), found in answers.results(_VERIFY)
        ]
        best = sorted(opposed, key=lambda found: -found.strength)[: answers.options.top_k]
        ranked = {
            found.index: found.model_dump(include=set(Opposition.model_fields)) | {"rank": rank}
            for rank, found in enumerate(best, 1)
        }
        summary = {
            "results": [found.model_dump() for found in best],
            "verified": sum(1 for _ in answers.of_round(_VERIFY.name)),
        }
        rows = answers.rows(_MEASURE, lambda number, _: ranked.get(number, {"rank": None}))
        return Conclusion(summary, rows)


def _passages(files: Files, file: File, reading: CandidateReading) -> Iterator[Fields]:
    """A document's sentences, or a table's filled cells."""
    if file.is_document:
        for _, document in files.documents([file], reading.encoding):
            for start, end in sentence_spans(document.text):
                text = document.text[start:end]
                yield {"text": text, "start": start, "end": end, "page": document.page_at(start)}
        return
    for _, entries, column in files.texts(reading, file):
        for number, (text, _) in enumerate(entries, 1):
            if text:
                yield {"text": text, "row": number, "start": 0, "end": len(text), "column": column}


def _citation(found: Fields) -> str:
    if "file" not in found:  # It came as JSON, or in a single upload without `cite`.
        return f"candidate {found['index'] + 1}"
    place = f"row {found['row']}" if found["row"] else f"characters {found['start']}–{found['end']}"
    more = (f"{name} {found[name]!r}" for name in ("column", "page") if found.get(name))
    return ", ".join([found["file"], place, *more])
