"""What callers send."""

from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictInt,
    StrictStr,
    model_validator,
)

from antilogy.core.text import is_blank, storable


def _repaired(value: object) -> object:
    return storable(value) if isinstance(value, str) else value


def _not_blank(text: str) -> str:
    if is_blank(text):
        raise ValueError("is blank; send some text")
    return text


Text = Annotated[StrictStr, BeforeValidator(_repaired), AfterValidator(_not_blank)]
ItemId = Annotated[StrictStr | StrictInt, BeforeValidator(_repaired)]
Threshold = Annotated[float, Field(ge=0, le=1, strict=True)]
GraphFormatName = Literal["json", "aif", "xaif", "brat", "argdown", "dot", "mermaid", "svg"]
TopK = Annotated[StrictInt, Field(ge=1, le=1000)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Request(Strict):
    model: Text | None = Field(
        default=None, description="`name`, `name@alias` or `name:version`.", examples=[None]
    )


class Statements(Strict):
    context: Text = Field(description="A claim, a question or a topic.")
    x: Text = Field(validation_alias=AliasChoices("x", "X"), description="One statement.")
    y: Text = Field(validation_alias=AliasChoices("y", "Y"), description="The other statement.")


class DichotomyRequest(Request, Statements):
    """Two statements and the context in which to compare them."""


class Pair(Statements):
    id: ItemId | None = Field(default=None, description="Echoed in the result.")


class BatchRequest(Request):
    items: list[Pair] = Field(min_length=1, fail_fast=True)


class EmbeddingsRequest(Request):
    context: Text = Field(description="A claim, a question or a topic.")
    texts: list[Text] = Field(min_length=1, fail_fast=True)


class PolarizationRequest(Request):
    context: Text = Field(description="A claim, a question or a topic.")
    statements: list[Text] = Field(min_length=1, fail_fast=True)


class CounterargumentsRequest(Request):
    context: Text = Field(description="A claim, a question or a topic.")
    statement: Text
    candidates: list[Text] = Field(min_length=1, fail_fast=True)
    top_k: TopK = 5


class Document(Strict):
    text: Text | None = None
    propositions: Annotated[list[Text], Field(min_length=1, fail_fast=True)] | None = None
    heads: Annotated[list[StrictInt], Field(fail_fast=True)] | None = Field(
        default=None, description="Propositions known to be targets. Only links into them return."
    )
    threshold: Threshold | None = Field(
        default=None,
        description="The least probability of a relation. The default is the model's own.",
    )

    @model_validator(mode="after")
    def _one_document(self) -> Self:
        if (self.text is None) == (self.propositions is None):
            raise ValueError("send exactly one of text and propositions")
        if self.heads is None:
            return self
        if self.propositions is None:
            raise ValueError("heads refer to propositions; send those in place of text")
        last = len(self.propositions) - 1
        for index, head in enumerate(self.heads):
            if not 0 <= head <= last:
                raise ValueError(f"heads[{index}] is {head}; use a number from 0 to {last}")
        return self


class StructureRequest(Request, Document):
    """A document, as raw `text` or already split into `propositions`."""
