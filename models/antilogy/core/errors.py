"""Every failure that Antilogy reports, with its stable code and HTTP status."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar, Literal

from pydantic import BaseModel, Field


@dataclass(frozen=True)
class Remedy:
    """What to do about a failure, as data for a page and as `text` for a program's author."""

    action: Literal["fill", "set", "unset", "shorten", "retry", "tell_operator"] | str
    text: str
    option: str | None = None
    """The option to set or unset."""
    choices: tuple[str | int, ...] = ()
    """Its likely values."""


class Failure(BaseModel):
    """An error as it is stored, queued and sent."""

    code: str = Field(description="Stable. Match on this.")
    detail: str = Field(description="The field, the cause and the remedy, in words.")
    field: str | None = Field(default=None, description="The one at fault, such as `items[1].y`.")
    cause: str | None = Field(default=None, description="It follows the field's name, if any.")
    remedy: Remedy | None = None


class AntilogyError(Exception):
    """A failure whose `detail` says what went wrong and what to do about it.

    Flags, routes and settings belong in the remedy, so that a page can show the cause as it is.
    """

    code: ClassVar[str] = "internal_error"
    status: ClassVar[int] = 500

    def __init__(
        self,
        cause: str,
        remedy: Remedy | None = None,
        *,
        field: str | None = None,
        detail: str | None = None,
    ) -> None:
        self.cause, self.remedy, self.field = cause, remedy, field
        advice = remedy.text if remedy else None
        self.detail = detail or " ".join(filter(None, [field, cause, advice]))
        super().__init__(self.detail)

    @property
    def failure(self) -> Failure:
        return Failure(
            code=self.code,
            detail=self.detail,
            field=self.field,
            cause=self.cause,
            remedy=self.remedy,
        )


class InvalidInputError(AntilogyError):
    code = "invalid_input"
    status = 422


class TooLargeError(AntilogyError):
    code = "too_large"
    status = 413


class UnauthorizedError(AntilogyError):
    code = "unauthorized"
    status = 401


class ForbiddenError(AntilogyError):
    code = "forbidden"
    status = 403


class NotFoundError(AntilogyError):
    code = "not_found"
    status = 404


class StalledError(AntilogyError):
    code = "stalled"
    status = 408


class ConflictError(AntilogyError):
    code = "conflict"
    status = 409


class TooManyJobsError(AntilogyError):
    code = "too_many_jobs"
    status = 429


class UnknownModelError(AntilogyError):
    code = "unknown_model"
    status = 404


class QueueFullError(AntilogyError):
    code = "queue_full"
    status = 429


class UnavailableError(AntilogyError):
    code = "unavailable"
    status = 503


class DeadlineError(AntilogyError):
    code = "deadline_exceeded"
    status = 504


class InferenceError(AntilogyError):
    code = "inference_failed"


class OutOfMemoryError(InferenceError):
    """Neither the input nor the model is at fault."""


class CheckpointError(AntilogyError):
    code = "bad_checkpoint"


class SetupError(AntilogyError):
    """The installation, the machine or a setting stands in the way."""

    code = "bad_setup"


class DataError(AntilogyError):
    """A recipe or a corpus cannot be read."""

    code = "bad_data"
    status = 422


def error_from(failure: Failure) -> AntilogyError:
    """Rebuild an error that was stored, or crossed a queue or HTTP."""
    kinds = {kind.code: kind for kind in AntilogyError.__subclasses__()}
    return kinds.get(failure.code, AntilogyError)(
        failure.cause or failure.detail, failure.remedy, field=failure.field, detail=failure.detail
    )


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Says what to install when an optional dependency is missing."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SetupError(
            f"{purpose} needs {error.name}. Install Antilogy with its [{extra}] extra: "
            f"in a checkout, pip install '.[{extra}]'"
        ) from error
