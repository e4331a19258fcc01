"""Reads a result as it was stored before 0005: partly in its chunks, and partly in its summary."""

import base64
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import sqlalchemy as sa
from alembic import op

from antilogy.core.records import Fields
from antilogy.core.replies import Graph
from antilogy.core.text import storable
from antilogy.ecase.theses import Joins, joined_graph
from antilogy.runtime.numerics import unit
from antilogy.runtime.sequences import Array

Final = Callable[[int, Fields], Fields]
"""From a row's number and its first round's result, to its result as users get it."""

_NUMBERED = ("polarization", "themes", "embeddings", "counterarguments")


@dataclass(frozen=True)
class Chunked:
    chunks: sa.Table
    job: str
    question: int

    def rows(self, round: int = 0) -> Iterator[tuple[int, Any, Any, Fields]]:
        """The number, the row as sent, the cells and the result of each."""
        connection, chunk = op.get_bind(), self.chunks.c
        own = (chunk.job == self.job) & (chunk.round == round) & chunk.part_of.is_(None)
        listed = sa.select(chunk.number).where(own, chunk.question == self.question)
        numbers = listed.where(chunk.number >= 0).order_by(chunk.number)
        for number in connection.scalars(numbers).all():
            query = sa.select(chunk.input, chunk.output).where(own, chunk.number == number)
            given, output = map(json.loads, connection.execute(query).one())
            pairs = enumerate(zip(given["entries"], output, strict=True), given["first"])
            yield from ((n, sent, cells, result) for n, ((sent, cells), result) in pairs)


def results_of(task: str, summary: Fields, chunked: Chunked) -> Iterator[Fields]:
    """The columns of each new row. What the summary holds of single rows is taken out of it."""
    rows = _sent_rows(task, summary, chunked)
    return _findings(task, summary, rows) if task in ("evidence", "contradictions") else rows


def _findings(task: str, summary: Fields, sources: Iterator[Fields]) -> Iterator[Fields]:
    """The findings become the rows, and the sources are listed in the summary."""
    summary["sources"] = [source["model"] for source in sources]
    for number, found in enumerate(summary.pop("results")):
        if task == "evidence":
            passages = [*found["supporting"], *found["contradicting"]]
            for id, passage in enumerate(passages):
                passage |= {"id": id, "together": False}
            text = found["claim"]
            found |= {"related": [], "start": None, "end": None, "read_as": None}
        else:
            passages = [found["x"], found["y"]]
            text = "\n".join(passage["text"] for passage in passages)
            found |= {"kind": None, "differences": []}
        for passage in passages:
            passage |= {"section": None, "lead_in": None}
        model = {"index": number} | found
        yield {"number": number, "model": model, "sent": json.dumps(text), "cells": "null"}


def _sent_rows(task: str, summary: Fields, chunked: Chunked) -> Iterator[Fields]:
    final = _FINALS[task](summary, chunked) if task in _FINALS else lambda _, result: result
    for number, sent, cells, result in chunked.rows():
        id = sent.get("id") if isinstance(sent, dict) else None
        id = storable(id) if isinstance(id, str) else id if isinstance(id, int) else None
        label = {"index": number} if task in _NUMBERED else {"id": id}
        if "error" not in result:
            result = final(number, result) | {
                key: result[key] for key in result.keys() & {"warnings"}
            }
        texts = {"sent": json.dumps(sent), "cells": json.dumps(cells)}
        yield {"number": number, "model": label | result, **texts}


def _camps(summary: Fields, chunked: Chunked) -> Final:
    originals = dict(summary.pop("originals"))
    if "representatives" not in summary:
        _complete_first_format(summary, chunked, originals)
    representatives = iter(summary.pop("representatives"))
    return lambda number, result: {
        "relevance": None,
        "reason": None,
        **{key: value for key, value in result.items() if key not in ("point", "embedding")},
        "representative": next(representatives),
        "duplicate_of": originals.get(number),
    }


def _complete_first_format(summary: Fields, chunked: Chunked, originals: dict[int, int]) -> None:
    """It did not store which quotation a row counts towards: the nearest, about its camp's mean."""

    def placed() -> Iterator[tuple[int, Fields, Array]]:
        for number, *_, result in chunked.rows():
            if "error" not in result:
                point = np.frombuffer(base64.b64decode(result["point"]), "<f2")
                yield number, result, point.astype(np.float32)

    camps = summary["camps"]
    quoted = {name: [quote["index"] for quote in camps[name]["representatives"]] for name in camps}
    sums, sizes, points = defaultdict[str, Any](float), Counter[str](), dict[int, Array]()
    for number, result, point in placed():
        sums[result["camp"]] += point * (number not in originals)
        sizes[result["camp"]] += number not in originals
        if number in quoted[result["camp"]]:
            points[number] = point
    summary |= {"representatives": [], "duplicates": len(originals), "shortened": 0}
    for _, result, point in placed():
        own, centre = quoted[result["camp"]], sums[result["camp"]] / sizes[result["camp"]]
        members = unit(np.stack([points[number] for number in own]) - centre)
        summary["representatives"].append(own[(members @ (point - centre)).argmax()])
        summary["shortened"] += result["truncated"]
    counts = Counter[int](summary["representatives"])
    for quote in (quote for camp in camps.values() for quote in camp["representatives"]):
        quote["count"] = counts[quote["index"]]


def _themes(summary: Fields, chunked: Chunked) -> Final:
    originals, codings = dict(summary.pop("originals")), iter(summary.pop("codings"))

    def final(number: int, result: Fields) -> Fields:
        coding, names = next(codings), ("id", "start", "end", "probability")
        return {
            "camp": result["camp"],
            "themes": [dict(zip(names, mention, strict=True)) for mention in coding or ()],
            "reason": "no_answer" if coding is None else None,
            "duplicate_of": originals.get(number),
        }

    return final


def _graphs(summary: Fields, chunked: Chunked) -> Final:
    joins = (Joins(**result) for *_, result in chunked.rows(round=1))

    def final(number: int, result: Fields) -> Fields:
        has_outline = result.pop("outline", None)
        return joined_graph(Graph(**result), next(joins)).model_dump() if has_outline else result

    return final


def _ranks(summary: Fields, chunked: Chunked) -> Final:
    names = ("score", "probability", "strength", "truncated")
    ranked = {
        found["index"]: {name: found[name] for name in names} | {"rank": rank}
        for rank, found in enumerate(summary["results"], 1)
    }
    return lambda number, _: ranked.get(number, {"rank": None})


def _sources(summary: Fields, chunked: Chunked) -> Final:
    return lambda _, result: {"passages": len(result["windows"])}


_FINALS: dict[str, Callable[[Fields, Chunked], Final]] = {
    "polarization": _camps,
    "themes": _themes,
    "argument-structure": _graphs,
    "counterarguments": _ranks,
    "evidence": _sources,
    "contradictions": _sources,
}
