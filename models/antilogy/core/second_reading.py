"""What callers send and get back about the second reader, which is the operator's own LLM."""

from typing import Annotated

from pydantic import BaseModel, Field, StrictInt

from antilogy.core.requests import Strict

_MOST_ROWS = 1_000_000


class ReadingOptions(Strict):
    """For each question. A field that is left out has its task's default."""

    share: Annotated[float, Field(gt=0, le=1, strict=True)] | None = Field(
        default=None, description="The share of the rows with text that the LLM should answer."
    )
    most: Annotated[StrictInt, Field(ge=0, le=_MOST_ROWS)] | None = Field(
        default=None, description="The most rows that it should answer, whatever the share."
    )


class Recipient(BaseModel):
    host: str | None = Field(description="Null where no second reader is set.")
    model: str | None


class SecondReaderInfo(Recipient):
    defaults: dict[str, ReadingOptions] = Field(description="For each task that it can read.")


class ReadingPlan(Recipient):
    rows: int = Field(description="The most rows that would be sent.")
    themes: int = Field(description="How many themes' quotations would be sent, to name them.")


class Sent(Recipient):
    rows: int = Field(default=0, description="How many were sent. One asked again counts again.")


class Agreement(BaseModel, validate_by_name=True, serialize_by_alias=True):
    """Shares of the audited rows whose answer is the person's."""

    with_reader: float = Field(alias="with")
    without: float
    audited: int


class SecondReading(Sent):
    """What the second reader has done for one question."""

    answered: int = Field(default=0, description="The rows sent whose answer is in its layer.")
    named: int = Field(default=0, description="How many themes it has named.")
    failed: int = Field(default=0, description="What the latest reading left without an answer.")
    error: str | None = Field(default=None, description="The latest cause of that.")
    requests: int = Field(default=0, description="With every retry.")
    prompt_tokens: int = 0
    completion_tokens: int = 0
    earlier: list[Sent] = Field(default=[], description="What went to other hosts or models.")
    agreement: Agreement | None = None

    def warnings(self) -> list[str]:
        trouble = f"The second reader gave no answer to {self.failed:,} of the texts. {self.error}"
        return [trouble] if self.failed else []

    def __str__(self) -> str:
        words = f"An LLM, {self.model} at {self.host}, was sent {self.rows:,} of the rows"
        words += f", and answered {self.answered:,}."
        if self.named:
            words += f" It wrote the names and descriptions of {self.named:,} of the themes."
        if found := self.agreement:
            words += (
                f" The result agrees with {found.with_reader:.0%} of the audit's labels, "
                f"and without the LLM with {found.without:.0%}."
            )
        return words
