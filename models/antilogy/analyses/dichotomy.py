"""How opposed two statements are, for one pair or many."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field, StrictStr

from antilogy.analyses import samples
from antilogy.analyses.analysis import Analysis, Route
from antilogy.analyses.presenting import Command, Layout, Presenter, Result
from antilogy.analyses.reading import Files, QuestionRows
from antilogy.analyses.rounds import AnsweredRow, InputRow, Round
from antilogy.core.errors import InvalidInputError
from antilogy.core.limits import Limit
from antilogy.core.records import Fields
from antilogy.core.replies import VERDICTS, BatchReply, Dichotomy, DichotomyReply
from antilogy.core.requests import ItemId, Request, StatementPair
from antilogy.doge.model import Doge
from antilogy.formats.tables import NameOrNumber, TableOptions
from antilogy.runtime.sequences import Plan

_STREET = {"context": samples.CONTEXT, "x": samples.FOR, "y": samples.AGAINST}
_DETAILS = ("stance_x", "stance_y", "truncated", "note", "same_point")
_PARCEL = {"context": "Delivery", "x": "It came early.", "y": "It came late."}


class DichotomyRequest(Request, StatementPair):
    """Two statements and the context in which to compare them."""


class PairRow(StatementPair, InputRow):
    columns = ("id", "context", "x", "y")
    id: ItemId | None = Field(default=None, description="Echoed in the result.")


class BatchRequest(Request):
    items: Annotated[list[PairRow], Limit("entries", "max_pairs")] = Field(
        min_length=1, fail_fast=True
    )


class PairColumns(TableOptions):
    context: StrictStr | None = Field(default=None, description="A table may have it as a column.")
    context_column: NameOrNumber | None = Field(default=None, description="Default: context.")
    x_column: NameOrNumber | None = Field(default=None, description="Default: x.")
    y_column: NameOrNumber | None = Field(default=None, description="Default: y.")


def _compare(model: Doge, options: Request, rows: list[PairRow]) -> Plan[list[Dichotomy]]:
    return model.plan_pairs(rows)


def _two_statements(arguments: Sequence[str], options: Fields) -> Fields | None:
    if len(arguments) == 1 and Path(arguments[0]).suffix:
        return None
    if len(arguments) != 2:
        raise InvalidInputError("Give two statements, or the name of a table of pairs.")
    if "context" not in options:
        raise InvalidInputError("Two statements need --context.")
    x, y = arguments
    return {"context": options["context"], "x": x, "y": y, "model": options.get("model")}


def _flattened(result: Result) -> Iterator[AnsweredRow]:
    for row in result.rows():
        stances = {f"stance_{name}": value for name, value in row.result.get("stance", {}).items()}
        yield row._replace(result=row.result | row.result.get("probabilities", {}) | stances)


class PairsPresenter(Presenter):
    command = Command(
        "dichotomy",
        "Say how opposed two statements are, or every pair of a table.",
        "Two statements, or a table of pairs.",
        prints="csv",
        request=_two_statements,
    )
    layouts = {"rows": Layout(("score", "relation", *VERDICTS, *_DETAILS), _flattened)}


class Dichotomies(Analysis[Request]):
    name, options, rows_field, reading = "dichotomy", Request, "items", PairColumns
    rounds = (Round(PairRow, Dichotomy, _compare),)
    presenter = PairsPresenter()
    routes = (
        Route(
            "dichotomy",
            "How opposed are two statements, given a context?",
            DichotomyRequest,
            DichotomyReply,
            {"two_statements": _STREET},
        ),
        Route(
            "dichotomy/batch",
            "Many pairs at once. The results keep their order.",
            BatchRequest,
            BatchReply,
            {"two_pairs": {"items": [{"id": "street", **_STREET}, {"id": "parcel", **_PARCEL}]}},
        ),
    )

    def read(self, files: Files, reading: PairColumns) -> list[QuestionRows]:
        given = {"context": reading.context_column, "x": reading.x_column, "y": reading.y_column}
        table = files.table([*filter(None, given.values()), *given], reading)
        shared = reading.model_dump(include={"context"}, exclude_none=True)
        columns = {
            key: table.text_columns([name])[0] if name else table.named(key)
            for key, name in given.items()
            if key not in shared
        }
        files.provenance.tables.append(table.summary(list(columns.values())))
        entries = (
            (shared | {key: column.text(cells) for key, column in columns.items()}, cells)
            for cells in table.rows()
        )
        return [QuestionRows(table.columns, entries)]
