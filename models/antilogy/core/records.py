"""What the service says about the models and jobs that it keeps."""

from datetime import datetime
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from antilogy.core.errors import Failure
from antilogy.core.provenance import Provenance
from antilogy.core.replies import ModelInfo

T = TypeVar("T")
Fields = dict[str, Any]
"""A JSON object."""

FIRST_ROUND = "input"
"""The name of the round that reads the user's rows."""

Origin = Literal["bundled", "registered", "trained", "retrained"]
JobStatus = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class Page(BaseModel, Generic[T]):
    items: list[T]
    next_cursor: str | None = Field(description="Send as `cursor` for more. Null at the end.")


class Source(BaseModel):
    name: str
    credit: str
    licence: str
    commercial: bool | None = Field(description="Whether its terms allow that. Null if not known.")
    examples: int


class Version(BaseModel):
    version: int
    digest: str
    origin: Origin | str
    parent: int | None = Field(description="The version that it was retrained from.")
    created_at: datetime
    metrics: dict[str, dict[str, float]] = Field(description="On validation data, by corpus.")
    sources: list[Source] = Field(description="Its training data, whose licences it carries.")
    files: dict[str, str] = Field(description="Each file's SHA-256.")
    data_fingerprint: str


class AliasChange(BaseModel):
    alias: str
    version: int
    action: Literal["release", "promote", "rollback"] | str
    by: str
    at: datetime


class ModelSummary(BaseModel):
    name: str
    task: str
    latest: int
    aliases: dict[str, int]
    languages: list[str] = Field(default=["en"], description="The champion's, as ISO 639-1 codes.")
    window: int | None = Field(default=None, description="The most tokens that it reads at once.")
    terms: str = Field(default="", description="What its backbone's and data's licences ask.")


class ModelDetail(ModelSummary):
    versions: list[Version]
    history: list[AliasChange]


class Progress(BaseModel):
    done: int
    total: int
    failed: int = Field(description="How many of the rows that are done have an error.")


class LaterRound(BaseModel):
    number: int = Field(description="The first round is 0.")
    done: int
    total: int


class Job(BaseModel):
    id: str
    task: str
    status: JobStatus | str
    progress: Progress
    round: LaterRound | None = Field(default=None, description="Progress after the first round.")
    second_reading: Progress | None = Field(
        default=None, description="The second reader's calls. Meanwhile the result can be read."
    )
    waiting: str | None = Field(default=None, description="Which model it waits for, and why.")
    name: str | None = Field(default=None, description="Its file or context, until it is renamed.")
    column: str | None = Field(default=None, description="The one that holds a table's text.")
    keep: bool = Field(default=False, description="Whether it is kept from expiring.")
    group_by: str | list[str] | None = Field(
        default=None, description="The column that a review groups by, or a list of several."
    )
    context: str | list[str] | None = Field(default=None, description="Or one for each question.")
    columns: list[str] | None = Field(default=None, description="Those of an uploaded table.")
    model: ModelInfo
    created_at: datetime
    finished_at: datetime | None
    expires_at: datetime | None = Field(description="When the job and its text are deleted.")
    error: Failure | None
    provenance: Provenance | None = Field(default=None, description="What was read of its files.")
    summary: dict[str, Any] | None = Field(default=None, description="The result, less its rows.")
