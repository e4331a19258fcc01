"""A job's summary and its result, streamed from its chunks."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from antilogy.core.language import language_warnings
from antilogy.core.replies import Counterargument
from antilogy.core.text import storable
from antilogy.doge import camps
from antilogy.doge.analyses import strongest
from antilogy.doge.placement import Placement
from antilogy.jobs.answering import id_of
from antilogy.jobs.kinds import JOB_KINDS, Fields, TextRow
from antilogy.store.jobs import Spec

_PRIVATE = ("point", "embedding")
ORIGINALS, REPRESENTATIVES = "originals", "representatives"
"""In a stored summary, but given with the rows."""


class Answered(NamedTuple):
    number: int
    row: Any
    cells: list[Any] | None
    result: Fields


@dataclass(frozen=True)
class Results:
    spec: Spec
    chunks: Callable[[], Iterable[tuple[str, str]]]

    def answered(self) -> Iterator[Answered]:
        for given, output in self.chunks():
            chunk = json.loads(given)
            pairs = zip(chunk["entries"], json.loads(output), strict=True)
            for number, ((row, cells), result) in enumerate(pairs, chunk["first"]):
                yield Answered(number, row, cells, result)

    def summarise(self) -> Fields:
        summary: Fields = {"warnings": self._warnings()}
        if self.spec.task == "polarization":
            found, originals, representatives = camps.summarise(self._placed)
            summary["warnings"] += camps.warnings_for(found)
            summary[REPRESENTATIVES] = list(representatives)
            summary |= found.model_dump() | {ORIGINALS: list(originals.items())}
        if self.spec.task == "counterarguments":
            summary["results"] = [each.model_dump() for each in self._strongest()]
        return summary

    def rows(self, summary: Fields) -> Iterator[Answered]:
        """With each result as users get it."""
        originals = dict(summary.get(ORIGINALS, ()))
        representatives = iter(summary.get(REPRESENTATIVES, ()))
        ranked = {each["index"]: rank for rank, each in enumerate(summary.get("results", ()), 1)}
        has_ids = JOB_KINDS[self.spec.task].row is not TextRow
        for each in self.answered():
            result = ({"id": id_of(each.row)} if has_ids else {"index": each.number}) | each.result
            if "camp" in result:
                result = {name: value for name, value in result.items() if name not in _PRIVATE}
                result["duplicate_of"] = originals.get(each.number)
                result["representative"] = next(representatives, None)
            if self.spec.task == "counterarguments" and "error" not in result:
                listed = result if each.number in ranked else {"index": each.number}
                result = listed | {"rank": ranked.get(each.number)}
            yield each._replace(result=result)

    def document(self, summary: Fields) -> Iterator[str]:
        """The JSON that the direct route would give, in pieces."""
        head = {"model": self.spec.model.model_dump(), **public(summary)}
        yield json.dumps(head).removesuffix("}")
        for name, values in self._lists(summary).items():
            yield f', "{name}": ['
            for position, value in enumerate(values):
                yield "," * bool(position) + json.dumps(value)
            yield "]"
        yield "}"

    def _lists(self, summary: Fields) -> dict[str, Iterator[object]]:
        def results() -> Iterator[Fields]:
            return (each.result for each in self.rows(summary))

        def column(name: str) -> Iterator[object]:
            return (result.get(name) for result in results())

        errors: Iterator[object] = (result for result in results() if "error" in result)
        if self.spec.task == "embeddings":
            plural = {"embeddings": "embedding", "stances": "stance", "truncated": "truncated"}
            return {name: column(one) for name, one in plural.items()} | {"errors": errors}
        if self.spec.task == "counterarguments":
            return {"errors": errors}
        return {"statements" if self.spec.task == "polarization" else "results": results()}

    def _warnings(self) -> list[str]:
        found = language_warnings(JOB_KINDS[self.spec.task].options(**self.spec.options))
        if count := sum("warnings" in each.result for each in self.answered()):
            found.append(f"Rows that are not English: {count:,}. The models read only English.")
        return found

    def _placed(self) -> Iterator[camps.Placed]:
        for number, text, _, result in self.answered():
            if "error" not in result:
                yield camps.Placed(number, storable(text), Placement(**result))

    def _strongest(self) -> list[Counterargument]:
        best: list[Counterargument] = []
        count = self.spec.options["top_k"]
        for number, text, _, result in self.answered():
            if "strength" in result:
                best.append(Counterargument(index=number, text=storable(text), **result))
                best = strongest(best, count) if len(best) > 2 * count else best
        return strongest(best, count)


def public(summary: Fields) -> Fields:
    return {
        name: value for name, value in summary.items() if name not in (ORIGINALS, REPRESENTATIVES)
    }
