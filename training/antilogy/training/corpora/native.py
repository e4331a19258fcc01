"""Antilogy's own JSON Lines formats, for the model-written data and for users' labels."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from antilogy.core.requests import Text
from antilogy.core.text import joined
from antilogy.core.validation import explain
from antilogy.doge.settings import AGAINST, FOR, NEUTRAL
from antilogy.training.corpora import files
from antilogy.training.corpora.examples import Document, Group, LabelledPair, Link, Split, Statement

T = TypeVar("T")


class _Row(BaseModel):
    model_config = ConfigDict(extra="forbid")


R = TypeVar("R", bound=_Row)


class _GroupRow(_Row):
    claim: Text
    question: Text | None = None
    topic: Text | None = None
    reverse: Text | None = None
    in_favour: list[Text] = Field(default=[], alias="for")
    against: list[Text] = []
    neutral: list[Text] = []

    def example(self) -> Group:
        camps = {FOR: self.in_favour, AGAINST: self.against, NEUTRAL: self.neutral}
        return Group(
            self.claim,
            tuple(Statement(text, camp) for camp, texts in camps.items() for text in texts),
            rephrasings=tuple(filter(None, (self.question, self.topic))),
            reversals=(self.reverse,) if self.reverse else (),
        )


class _PairsRow(_Row):
    context: Text
    statement: Text
    contradiction: Text
    restatement: Text
    unrelated: Text

    def example(self) -> Group:
        related = (self.statement, self.contradiction, self.restatement)
        statements = [Statement(text, None, point="shared") for text in related]
        return Group(
            self.context,
            (*statements, Statement(self.unrelated, None, point="other")),
            pairs=(
                LabelledPair(0, 1, "opposed"),
                LabelledPair(0, 2, "aligned"),
                LabelledPair(0, 3, "unrelated"),
            ),
        )


class _DocumentRow(_Row):
    propositions: list[Text] = Field(min_length=1)
    support: list[tuple[int, int]] = []
    attack: list[tuple[int, int]] = []

    def example(self) -> Document:
        text, spans = joined(self.propositions)
        links = [Link(*pair, "support") for pair in self.support]
        links += [Link(*pair, "attack") for pair in self.attack]
        return Document(text, tuple(spans), tuple(links))


def groups(folder: Path, split: Split) -> list[Group]:
    return _read(folder, split, _GroupRow, _GroupRow.example)


def pairs(folder: Path, split: Split) -> list[Group]:
    return _read(folder, split, _PairsRow, _PairsRow.example)


def documents(folder: Path, split: Split) -> list[Document]:
    return _read(folder, split, _DocumentRow, _DocumentRow.example)


def _read(folder: Path, split: Split, row: type[R], convert: Callable[[R], T]) -> list[T]:
    def parse(fields: object) -> T:
        try:
            return convert(row.model_validate(fields))
        except ValidationError as error:
            raise ValueError(explain(error.errors())) from error

    paths = files.split_files(folder, split)
    return [example for path in paths for example in files.read_json_lines(path, parse)]
