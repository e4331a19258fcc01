"""The labelled examples that users send for retraining."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Discriminator, Field, StrictBool, StrictInt, Tag, model_validator

from antilogy.core.replies import CampName, RelationType, Verdict
from antilogy.core.requests import DOCUMENT_PARTS, JOINED, LongText, StatementPair, Strict, Text
from antilogy.core.text import Span, is_blank, joined


class PairExample(StatementPair):
    relation: Verdict


class StanceExample(Strict):
    context: Text
    text: LongText
    camp: CampName


class Extent(Strict):
    """The other fields are a reply's, so that a corrected reply can be sent back as it is."""

    start: StrictInt
    end: StrictInt
    id: int | None = Field(default=None, exclude=True)
    text: Any = Field(default=None, exclude=True)
    role: Any = Field(default=None, exclude=True)
    truncated: Any = Field(default=None, exclude=True)
    paragraph: Any = Field(default=None, exclude=True)


class LabelledRelation(Strict):
    source: StrictInt
    target: StrictInt
    type: Literal[RelationType, "none"]
    probability: Any = Field(default=None, exclude=True)


_Proposition = Annotated[
    Annotated[LongText, Tag("text")] | Annotated[Extent, Tag("span")],
    Discriminator(lambda value: "text" if isinstance(value, str) else "span"),
]


class DocumentExample(Strict):
    text: LongText | None = Field(default=None, description="Default: the propositions, joined.")
    propositions: Annotated[list[_Proposition], DOCUMENT_PARTS, JOINED] = Field(
        min_length=2, description="In the text's order."
    )
    relations: Annotated[list[LabelledRelation], DOCUMENT_PARTS]
    complete: StrictBool = Field(default=False, description="Whether unlisted pairs are unlinked.")
    theses: Annotated[list[StrictInt], DOCUMENT_PARTS] | None = Field(
        default=None, description="Every statement of a main claim. Empty if it has none."
    )

    def located(self) -> tuple[str, list[Span]]:
        strings = [part for part in self.propositions if isinstance(part, str)]
        if self.text is None:
            if len(strings) < len(self.propositions):
                raise ValueError("needs text, since its propositions are spans")
            return joined(strings)
        spans = [(0, 0)]
        for index, part in enumerate(self.propositions):
            if isinstance(part, str):
                start = self.text.find(part, spans[-1][1])
                part = Extent(start=start, end=start + len(part))
            fits = spans[-1][1] <= part.start < part.end <= len(self.text)
            if not fits or is_blank(self.text[part.start : part.end]):
                raise ValueError(f"has no propositions[{index}] in its text, after the one before")
            if part.id not in (None, index):
                raise ValueError(
                    f"has the id {part.id} at propositions[{index}]; number them from 0"
                )
            spans.append((part.start, part.end))
        return self.text, spans[1:]

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        numbers, seen = range(len(self.located()[1])), set()
        for index, link in enumerate(self.relations):
            pair = (link.source, link.target)
            if (
                link.source == link.target
                or link.source not in numbers
                or link.target not in numbers
            ):
                raise ValueError(f"needs two numbers from 0 to {numbers[-1]} in relations[{index}]")
            if pair in seen:
                raise ValueError(f"labels one pair twice; remove relations[{index}]")
            seen.add(pair)
        if any(thesis not in numbers for thesis in self.theses or ()):
            raise ValueError(f"needs numbers from 0 to {numbers[-1]} in theses")
        if not self.relations and not self.complete and self.theses is None:
            raise ValueError("labels nothing; list relations or theses, or set complete")
        return self


def _kind(value: object) -> str:
    fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    if "propositions" in fields or "relations" in fields:
        return "document"
    return "stance" if "camp" in fields or "text" in fields else "pair"


Example = Annotated[
    Annotated[PairExample, Tag("pair")]
    | Annotated[StanceExample, Tag("stance")]
    | Annotated[DocumentExample, Tag("document")],
    Discriminator(_kind),
]


class ExamplesRequest(Strict):
    model: Text = Field(description="The name of the model that should learn from them.")
    examples: list[Example] = Field(min_length=1, fail_fast=True)


class ExampleCorrection(Strict):
    model: Text = Field(description="The name of the model that should learn from it.")
    example: Example
    withdrawn: StrictBool = Field(
        default=False, description="Remove the correction of these texts, whatever its label."
    )


class CorrectionReply(BaseModel):
    id: int | None = Field(description="The example's. Null once it is withdrawn.")


class CorrectionLookup(Strict):
    model: Text = Field(description="The name of the model that should learn from it.")
    pair: StatementPair


class StoredVerdict(BaseModel):
    relation: Verdict | None = Field(description="Null if this key has not corrected the pair.")


def subject_of(example: Example | StatementPair) -> list[object]:
    """What an example labels, without the label."""
    if isinstance(example, StatementPair):
        return ["pair", example.context, *sorted((example.x, example.y))]
    if isinstance(example, StanceExample):
        return ["stance", example.context, example.text]
    pairs = sorted((link.source, link.target) for link in example.relations)
    return ["document", *example.located(), None if example.complete else pairs]


class ExamplesReply(BaseModel):
    ids: list[int]


class StoredExample(BaseModel):
    id: int
    model: str
    owner: str
    created_at: datetime
    example: Example
