"""Antilogy's own JSON Lines formats, for the model-written data and for users' labels."""

from itertools import combinations
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel, Field, ValidationError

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

T = TypeVar("T")


class Row(BaseModel, Generic[T], extra="forbid"):
    """One line of a file, and the example that it stands for."""

    def example(self) -> T:
        raise NotImplementedError

    @classmethod
    def parse(cls, fields: object) -> T:
        try:
            return cls.model_validate(fields).example()
        except ValidationError as error:
            raise ValueError(explain(error.errors())) from error

    @classmethod
    def read(cls, folder: Path, split: Split) -> list[T]:
        return files.read_split(folder, split, cls.parse)


class _CommentRow(Row[tuple[str, Statement]], extra="ignore"):  # An export has columns of its own.
    context: Text
    text: Text

    def example(self) -> tuple[str, Statement]:
        return self.context, Statement(self.text, None)


class _StanceRow(_CommentRow):
    camp: CampName
    reason: Reason | None = None

    def example(self) -> tuple[str, Statement]:
        if self.reason and self.camp != "neutral":
            raise ValueError(f"only a neutral has a reason, and camp is {self.camp}")
        return self.context, Statement(self.text, CAMPS.index(self.camp), reason=self.reason)


class _Sides(BaseModel, extra="forbid"):
    in_favour: list[Text] = Field(default=[], alias="for")
    against: list[Text] = []

    def sided(self, point: str | None = None) -> list[Statement]:
        camps = {FOR: self.in_favour, AGAINST: self.against}
        return [Statement(text, camp, point) for camp, texts in camps.items() for text in texts]


class _GroupRow(_Sides, Row[Group]):
    claim: Text
    question: Text | None = None
    topic: Text | None = None
    reverse: Text | None = None
    agree: list[Text] = []
    disagree: list[Text] = []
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
        bare = [
            Statement(text, camp, is_bare=True)
            for camp, texts in ((FOR, self.agree), (AGAINST, self.disagree))
            for text in texts
        ]
        return Group(
            self.claim,
            (*self.sided(), *bare, *neutrals),
            rephrasings=tuple(filter(None, (self.question, self.topic))),
            reversals=(self.reverse,) if self.reverse else (),
            is_evidence=self.evidence,
        )


class _PointsRow(Row[Group]):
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


class _PairsRow(Row[Group]):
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


class _DocumentRow(Row[Document]):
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


groups = _GroupRow.read
points = _PointsRow.read
pairs = _PairsRow.read
documents = _DocumentRow.read


def stances(folder: Path, split: Split) -> list[Group]:
    return grouped(_StanceRow.read(folder, split))


def unlabelled(folder: Path, split: Split) -> list[Group]:
    return grouped(_CommentRow.read(folder, split))


def stance_file(path: Path) -> list[Group]:
    return grouped(files.read_json_lines(path, _StanceRow.parse))
