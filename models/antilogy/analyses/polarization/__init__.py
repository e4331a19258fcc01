"""Who is for, who is against, and what each camp says."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from antilogy.analyses import samples
from antilogy.analyses.analysis import (
    Analysis,
    Answers,
    Command,
    Fields,
    Finished,
    Layout,
    Route,
    TextRow,
)
from antilogy.analyses.polarization import camps, reports
from antilogy.analyses.polarization.representatives import Placed
from antilogy.analyses.polarization.review import CampsReview
from antilogy.analyses.reading import Files, Rows
from antilogy.core.replies import CAMPS, PolarizationReply
from antilogy.core.requests import BLANK_CELL, InContext, Text, Texts
from antilogy.core.text import storable
from antilogy.doge.model import Doge
from antilogy.doge.placement import BLANK, Placement, plan_placement
from antilogy.formats.tables import ColumnChoice
from antilogy.runtime.sequences import Plan, together

_VECTORS = ("point", "embedding")
_EXAMPLE = [samples.FOR, samples.AGAINST, "When is the vote?"]
_COLUMNS = ("camp", "stance", "duplicate_of_row", "truncated", "note")
_CONFIDENCE_COLUMNS = ("confidence", "relevance", "reason", "representative_row")


class PolarizationRequest(InContext):
    statements: Texts


class Statement(TextRow):
    """Its text is empty only where it was sent as a blank cell."""

    text: Text = ""

    @staticmethod
    def fields_of(sent: Any) -> Any:
        return {} if sent == BLANK_CELL else {"text": sent}


def place(model: Doge, options: Any, texts: list[str]) -> Plan[list[Placement]]:
    encode, blank = model.tokenizer.encode, Plan([], lambda _: BLANK)
    context = encode(options.context or "")
    return together(plan_placement(model, encode(t), context) if t else blank for t in texts)


class OfStatements(Analysis):
    """Its rows are people's statements, and a column of their table may sort them into groups."""

    family, row, rows_field, has_groups = "doge", Statement, "statements", True

    def read(self, files: Files, reading: ColumnChoice) -> list[Rows]:
        return [rows.sent_as(lambda text: text or BLANK_CELL) for rows in files.texts(reading)]

    def lists(self, finished: Finished) -> Mapping[str, Iterable[object]]:
        return {"statements": (each.result for each in finished.rows())}


class Polarization(OfStatements):
    name = "polarization"
    routes = (
        Route(
            "polarization",
            "Who is for, who is against, and what does each camp say?",
            PolarizationRequest,
            PolarizationReply,
            {"comments": {"context": samples.CONTEXT, "statements": _EXAMPLE}},
        ),
    )
    command = Command(
        "polarization",
        "Sort statements into for, against and neutral, and say what each camp says.",
        "A table with a statement in each row.",
        prints=None,
    )
    layouts = {"rows": Layout((*_COLUMNS, *_CONFIDENCE_COLUMNS, "model_camp", "review"))}
    private = ("originals", "representatives")
    review = CampsReview()

    def plan(self, model: Doge, options: InContext, rows: list[TextRow]) -> Plan[list[Placement]]:
        return place(model, options, [row.text for row in rows])

    def summarise(self, answers: Answers) -> Fields:
        summary, originals, representatives = camps.summarise(
            lambda: (
                Placed(number, "" if text == BLANK_CELL else storable(text), placement)
                for number, text, placement in answers.results(Placement)
            ),
            answers.options.context,
        )
        blanks = sum(each.row == BLANK_CELL for each in answers.of_round(0))
        return summary.model_dump() | {
            "warnings": camps.warnings_for(summary, blanks),
            "originals": list(originals.items()),
            "representatives": list(representatives),
        }

    def row_results(self, answers: Answers, summary: Fields) -> Iterator[Fields]:
        originals = dict(summary["originals"])
        representatives = iter(summary.get("representatives", ()))  # Format 1 stored none.
        for number, _, _, result in answers.of_round(0):
            if "error" in result:
                yield result
                continue
            placed = {key: each for key, each in result.items() if key not in _VECTORS}
            links = {
                "representative": next(representatives, None),
                "duplicate_of": originals.get(number),
            }
            yield {"relevance": None, "reason": None} | placed | links

    def overview(self, finished: Finished) -> Fields:
        if finished.group_by is None:
            return finished.summary
        groups = reports.tally(finished).groups if finished.group_by else {}
        counts = {name: {camp: each.camps[camp] for camp in CAMPS} for name, each in groups.items()}
        return finished.summary | {"groups": counts}

    def cells(self, result: Fields) -> Fields:
        """A table's rows count from 1."""
        indexes = {key: result.get(key) for key in ("duplicate_of", "representative")}
        rows = {f"{key}_row": n + 1 for key, n in indexes.items() if n is not None}
        return {"model_camp": result.get("camp"), "review": result.get("status")} | result | rows

    def describe(self, finished: Finished) -> Iterable[str]:
        return reports.lines(self.overview(finished), finished.group_by)

    def report(self, questions: Sequence[Finished]) -> Iterable[str]:
        return reports.page(questions)
