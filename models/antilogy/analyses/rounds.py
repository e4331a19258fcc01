"""Rounds, each one pass of one model over some rows, and the answers that they have given."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, TypeAdapter, model_validator

from antilogy.core.records import FIRST_ROUND, Fields
from antilogy.core.requests import Request, Strict, Text
from antilogy.core.text import storable
from antilogy.formats.tables import Cell
from antilogy.runtime.sequences import Plan

Options = TypeVar("Options", bound=Request)
In = TypeVar("In")
Out = TypeVar("Out", bound=BaseModel)


class InputRow(Strict):
    """One unit of the user's input. In a job, a bad one gets an error of its own."""

    columns: ClassVar[Sequence[str]] = ("id",)
    """The fields that a table shows of a row that did not come from a file."""

    @staticmethod
    def fields_of(sent: Any) -> Any:
        return sent

    @staticmethod
    def label(sent: Any, number: int) -> Fields:
        """What identifies its result, even where the row is not valid."""
        found = sent.get("id") if isinstance(sent, dict) else None
        is_valid = isinstance(found, str | int)
        return {"id": storable(found) if isinstance(found, str) else found if is_valid else None}

    @model_validator(mode="before")
    @classmethod
    def _from_sent(cls, sent: Any) -> Any:
        return cls.fields_of(sent)


class TextRow(InputRow):
    """It is sent as a bare string."""

    columns = ("text",)
    text: Text

    @staticmethod
    def fields_of(sent: Any) -> Any:
        return {"text": sent}

    @staticmethod
    def label(sent: Any, number: int) -> Fields:
        return {"index": number}


class AnsweredRow(NamedTuple):
    number: int
    sent: Any
    cells: Sequence[Cell] | None
    """The whole row of the file that it came from."""
    result: Fields
    """It has `error` if the row failed, and is empty if the plan gave None."""
    vector: bytes | None = None


@dataclass(frozen=True)
class Round(Generic[In, Out]):
    """In a job, its rows are cut into chunks for any worker to take."""

    row: type[In]
    result: type[Out]
    plan: Callable[[Any, Any, list[In]], Plan[Sequence[Out | None]]]
    """From the model, the options and some rows, to a result for each of those rows."""
    name: str = FIRST_ROUND
    """A job stores a later round's chunks under this."""
    rows: "Callable[[Answers[Any]], Iterable[In]]" = lambda answers: ()
    """A later round makes its rows from the answers so far."""
    model: str | None = None
    """A name in the registry. Default: the request's model."""
    jobs_only: bool = False
    """A direct request skips a round whose results are only stored."""

    @cached_property
    def adapter(self) -> TypeAdapter[In]:
        return TypeAdapter(self.row)

    def json_rows(self, answers: "Answers[Any]") -> Iterator[Any]:
        return (self.adapter.dump_python(row, mode="json") for row in self.rows(answers))


@dataclass(frozen=True)
class Answers(Generic[Options]):
    """What the finished rounds have given. A job's are streamed anew on each call."""

    options: Options
    of_round: Callable[[str], Iterable[AnsweredRow]]

    def results(self, round: Round[In, Out]) -> Iterator[tuple[int, In, Out]]:
        """The number, the row and the result of each row that has one."""
        for number, sent, _, result, _ in self.of_round(round.name):
            if result.keys() - {"error", "warnings"}:
                yield number, round.adapter.validate_python(sent), round.result(**result)

    def rows(
        self,
        first: Round[Any, Out],
        final: Callable[[int, Out], Fields],
        vectors: Iterable[bytes | None] = (),
    ) -> Iterator[AnsweredRow]:
        """The user's rows with their `final` results. Those that did not fail take the vectors."""
        vectors = iter(vectors)
        for row in self.of_round(first.name):
            label = first.row.label(row.sent, row.number)
            if "error" in row.result:
                yield row._replace(result=label | row.result)
                continue
            result = label | final(row.number, first.result(**row.result))
            warnings = {key: row.result[key] for key in row.result.keys() & {"warnings"}}
            yield row._replace(result=result | warnings, vector=next(vectors, None))
