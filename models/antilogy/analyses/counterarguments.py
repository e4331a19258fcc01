"""The candidates that most oppose a statement, and where each stands in its file."""

import heapq
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Annotated, Self

from pydantic import BaseModel, Field, StrictBool, StrictInt, model_validator

from antilogy.analyses import samples
from antilogy.analyses.analysis import (
    Analysis,
    Answered,
    Answers,
    Command,
    Fields,
    Finished,
    Layout,
    Round,
    Route,
    TextRow,
    errors_of,
)
from antilogy.analyses.reading import Entry, File, Files, Rows, refuse_table_options
from antilogy.analyses.vectors import ENCODER
from antilogy.core.errors import InvalidInputError
from antilogy.core.replies import Counterargument, CounterargumentsReply
from antilogy.core.requests import InContext, ItemId, Statements, Text, Texts
from antilogy.core.settings import Settings
from antilogy.core.text import storable
from antilogy.doge.model import Doge
from antilogy.doge.placement import point_of
from antilogy.encoder.model import Encoder
from antilogy.formats.tables import ColumnChoice
from antilogy.formats.terminal import one_line
from antilogy.runtime.sequences import Arrays, Plan, together
from antilogy.text.sentences import sentence_spans

_POINT_WEIGHT = 4  # Chosen on the microtexts' training topics.
_FEWEST_VERIFIED, _VERIFIED_A_RESULT = 256, 10
_ID_COUNT = "ids has {:,} entries for {:,} candidates; send one for each"
_CITED = ["text", "file", "row", "start", "end"]
"""`row` counts a table's rows of data from 1."""
_SPAN = ["text", "start", "end"]
_LAST = ("column", "page")
"""They end a table, so that the other columns keep their places."""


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
    cosine: float


class Opposition(BaseModel):
    score: float
    probability: float
    strength: float
    truncated: bool


def _measure(model: Encoder, options: Search, rows: list[TextRow]) -> Plan[list[Nearness]]:
    plans = map(model.plan_vector, [options.statement, *(row.text for row in rows)])
    return together(plans).then(
        lambda vectors: [Nearness(cosine=float(vectors[0] @ each)) for each in vectors[1:]]
    )


def _shortlist(answers: Answers) -> list[tuple[int, str]]:
    """The index and the text of the nearest distinct candidates. In a small input, that is all."""
    size = max(_FEWEST_VERIFIED, _VERIFIED_A_RESULT * answers.options.top_k)
    heap: list[tuple[float, int, str]] = []
    held: set[str] = set()
    for index, sent, nearness in answers.results(Nearness):
        if (text := storable(sent)) not in held:
            held.add(text)
            heapq.heappush(heap, (nearness.cosine, -index, text))
            if len(heap) > size:
                held.remove(heapq.heappop(heap)[-1])
    return sorted((-negated, text) for _, negated, text in heap)


def _verify(model: Doge, options: Search, texts: list[str]) -> Plan[list[Opposition | None]]:
    encode = cache(model.tokenizer.encode)

    def plan_one(text: str) -> Plan[Opposition | None]:
        pair = Statements(context=options.context, x=options.statement, y=text)
        plan = model.plan_pair(pair, encode)

        def finish(outputs: list[Arrays]) -> Opposition | None:
            if (verdict := plan.finish(outputs)).relation != "opposed":
                return None
            probability = verdict.probabilities.opposed
            nearness = (1 + float(point_of(outputs[0]) @ point_of(outputs[1]))) / 2
            strength = probability * nearness**_POINT_WEIGHT
            return Opposition(probability=probability, strength=strength, **dict(verdict))

        return Plan(plan.sequences, finish)

    return together(map(plan_one, texts))


def _ranked(finished: Finished) -> list[Answered]:
    found = (each for each in finished.rows() if each.result.get("rank"))
    return sorted(found, key=lambda each: each.result["rank"])


class Counterarguments(Analysis):
    name, family = "counterarguments", "doge"
    options, rows_field, reading = Search, "candidates", CandidateReading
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
    command = Command(
        "counterarguments",
        "Find the sentences that most oppose a statement, and say where they stand.",
        "Documents, folders or tables to search.",
        prints=None,
        layout="ranked",
        reading={"cite": True, "ids": None},
    )
    layouts = {
        "rows": Layout(("rank", "score", "probability", "note")),
        "ranked": Layout(("probability", "score", "strength"), _ranked, digits=None),
    }
    rounds: Sequence[Round] = (
        Round(_measure, model=ENCODER),
        Round(
            lambda model, options, rows: _verify(model, options, [t for _, t in rows]), _shortlist
        ),
    )

    def admitted(
        self, entries: Iterable[Entry], options: Search, settings: Settings
    ) -> Iterator[Entry]:
        count = 0
        for entry in entries:
            count += 1
            yield entry
        if options.ids is not None and len(options.ids) != count:
            raise InvalidInputError(f"{_ID_COUNT.format(len(options.ids), count)}.")

    def as_stored(self, models: Collection[str]) -> Analysis:
        return self if ENCODER in models else _WithoutRetrieval()

    def oppositions(self, answers: Answers) -> Iterator[tuple[int, str, Opposition]]:
        """The index and the text of each candidate that was found to oppose the statement."""
        return ((index, text, found) for _, (index, text), found in answers.results(Opposition, 1))

    def read(self, files: Files, reading: CandidateReading) -> list[Rows]:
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
            {"file": file.name} | each
            for file in files.files
            for each in _passages(files, file, reading)
        )
        return [Rows(columns, ((each["text"], [*map(each.get, columns)]) for each in passages))]

    def last_columns(self, finished: Finished) -> int:
        columns = finished.columns or []
        others = [name for name in columns if name not in _LAST]
        return len(columns) - len(others) if others in (_CITED, _SPAN) else 0

    def summarise(self, answers: Answers) -> Fields:
        best: list[Counterargument] = []
        count = answers.options.top_k
        ids = answers.options.ids
        for index, text, found in self.oppositions(answers):
            own = {"index": index, "id": ids[index] if ids else None, "text": storable(text)}
            best.append(Counterargument(**own, **dict(found)))
            if len(best) > 2 * count:
                best = _strongest(best, count)
        return {
            "results": [each.model_dump() for each in _strongest(best, count)],
            "verified": sum(1 for _ in answers.of_round(len(self.rounds) - 1)),
        }

    def row_results(self, answers: Answers, summary: Fields) -> Iterator[Fields]:
        ranked = {
            each["index"]: {name: each[name] for name in Opposition.model_fields} | {"rank": rank}
            for rank, each in enumerate(summary["results"], 1)
        }
        for number, _, _, result in answers.of_round(0):
            if "error" in result:
                yield result
            elif number in ranked:
                yield ranked[number] | {key: result[key] for key in result.keys() & {"warnings"}}
            else:
                yield {"rank": None}

    def overview(self, finished: Finished) -> Fields:
        columns = finished.columns or []
        if columns[: len(columns) - self.last_columns(finished)] != _CITED:
            return finished.summary
        results = [
            dict(zip(columns, row.cells or (), strict=True)) | result
            for result, row in zip(finished.summary["results"], _ranked(finished), strict=True)
        ]
        return finished.summary | {"results": results}

    def lists(self, finished: Finished) -> Mapping[str, Iterable[object]]:
        return {"errors": errors_of(finished)}

    def describe(self, finished: Finished) -> Iterator[str]:
        if not (results := self.overview(finished)["results"]):
            count, verified = sum(1 for _ in finished.rows()), finished.summary.get("verified", 0)
            which = f"{verified:,} nearest of the " if _FEWEST_VERIFIED <= verified < count else ""
            yield f"None of the {which}{count:,} passages opposes the statement."
        for rank, each in enumerate(results, 1):
            yield f"{rank}. {one_line(each['text'])}"
            yield f"   {one_line(_citation(each))}; opposed: {each['probability']:.0%}"


class _WithoutRetrieval(Counterarguments):
    """A job that was stored before there was an encoder verifies every row in its one round."""

    rounds = (Round(lambda model, options, rows: _verify(model, options, [r.text for r in rows])),)

    def oppositions(self, answers: Answers) -> Iterator[tuple[int, str, Opposition]]:
        return answers.results(Opposition)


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
    place = f"row {found['row']}" if found["row"] else f"characters {found['start']}–{found['end']}"
    more = (f"{name} {found[name]!r}" for name in _LAST if found.get(name))
    return ", ".join([found["file"], place, *more])


def _strongest(found: Iterable[Counterargument], count: int) -> list[Counterargument]:
    """A text that is there several times is given once."""
    distinct: dict[str, Counterargument] = {}
    for each in sorted(found, key=lambda each: each.index):
        distinct.setdefault(each.text, each)
    return sorted(distinct.values(), key=lambda each: -each.strength)[:count]
