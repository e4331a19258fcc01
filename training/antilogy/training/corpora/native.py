"""Antilogy's own JSON Lines formats, for the model-written data and for users' labels."""

from itertools import combinations
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from antilogy.core.replies import CAMPS, REASONS, CampName, Reason
from antilogy.core.requests import Text
from antilogy.core.validation import explain
from antilogy.doge.settings import AGAINST, FOR, NEUTRAL
from antilogy.training.corpora import files
from antilogy.training.corpora.examples import (
    Document,
    Group,
    LabelledPair,
    Link,
    Split,
    Statement,
    grouped,
)


class _Row(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def parse(cls, fields: object) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise ValueError(explain(error.errors())) from error


class _StanceRow(_Row):
    model_config = ConfigDict(extra="ignore")  # An export has columns of its own.

    context: Text
    text: Text
    camp: CampName
    reason: Reason | None = None

    def example(self) -> tuple[str, Statement]:
        if self.reason and self.camp != "neutral":
            raise ValueError(f"only a neutral has a reason, and camp is {self.camp}")
        return self.context, Statement(self.text, CAMPS.index(self.camp), reason=self.reason)


class _CommentRow(_Row):
    model_config = ConfigDict(extra="ignore")

    context: Text
    text: Text

    def example(self) -> tuple[str, Statement]:
        return self.context, Statement(self.text, None)


class _Sides(_Row):
    in_favour: list[Text] = Field(default=[], alias="for")
    against: list[Text] = []

    def sided(self, point: str | None = None) -> list[Statement]:
        camps = {FOR: self.in_favour, AGAINST: self.against}
        return [Statement(text, camp, point) for camp, texts in camps.items() for text in texts]


class _GroupRow(_Sides):
    claim: Text
    question: Text | None = None
    topic: Text | None = None
    reverse: Text | None = None
    neutral: list[Text] = []
    no_side: list[Text] = []
    off_topic: list[Text] = []
    no_answer: list[Text] = []
    evidence: bool = False

    def example(self) -> Group:
        neutrals = [
            Statement(text, NEUTRAL, reason=reason)
            for reason in (None, *REASONS)
            for text in getattr(self, reason or "neutral")
        ]
        return Group(
            self.claim,
            (*self.sided(), *neutrals),
            rephrasings=tuple(filter(None, (self.question, self.topic))),
            reversals=(self.reverse,) if self.reverse else (),
            is_evidence=self.evidence,
        )


class _PointsRow(_Row):
    claim: Text
    points: list[_Sides] = Field(min_length=1)

    def example(self) -> Group:
        found = [each for n, point in enumerate(self.points) for each in point.sided(str(n))]
        verdicts = (
            LabelledPair(x, y, "aligned" if a.camp == b.camp else "opposed", a.point == b.point)
            for (x, a), (y, b) in combinations(enumerate(found), 2)
            # All the pairs on different points would swamp those on one.
            if a.point == b.point or y - x == 2
        )
        return Group(self.claim, tuple(found), verdicts=tuple(verdicts))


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
                LabelledPair(0, 1, "opposed", same_point=True),
                LabelledPair(0, 2, "aligned", same_point=True),
                LabelledPair(0, 3, "unrelated", same_point=False),
            ),
        )


class _DocumentRow(_Row):
    propositions: list[Text] = Field(min_length=1)
    support: list[tuple[int, int]] = []
    attack: list[tuple[int, int]] = []
    paragraphs: list[int] = []
    theses: frozenset[int] | None = None

    def example(self) -> Document:
        text, spans = "", []
        for index, proposition in enumerate(self.propositions):
            text += "" if not text else "\n\n" if index in self.paragraphs else " "
            spans.append((len(text), len(text) + len(proposition)))
            text += proposition
        links = [Link(*pair, "support") for pair in self.support]
        links += [Link(*pair, "attack") for pair in self.attack]
        return Document(text, tuple(spans), tuple(links), theses=self.theses)


def stances(folder: Path, split: Split) -> list[Group]:
    return grouped(files.read_split(folder, split, lambda row: _StanceRow.parse(row).example()))


def unlabelled(folder: Path, split: Split) -> list[Group]:
    return grouped(files.read_split(folder, split, lambda row: _CommentRow.parse(row).example()))


def stance_file(path: Path) -> list[Group]:
    return grouped(files.read_json_lines(path, lambda row: _StanceRow.parse(row).example()))


def points(folder: Path, split: Split) -> list[Group]:
    return files.read_split(folder, split, lambda row: _PointsRow.parse(row).example())


def groups(folder: Path, split: Split) -> list[Group]:
    return files.read_split(folder, split, lambda row: _GroupRow.parse(row).example())


def pairs(folder: Path, split: Split) -> list[Group]:
    return files.read_split(folder, split, lambda row: _PairsRow.parse(row).example())


def documents(folder: Path, split: Split) -> list[Document]:
    return files.read_split(folder, split, lambda row: _DocumentRow.parse(row).example())
