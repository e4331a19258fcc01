"""Every failure that Antilogy reports, with its stable code and HTTP status."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar


class AntilogyError(Exception):
    """A failure whose `detail` says what went wrong and what to do about it."""

    code: ClassVar[str] = "internal_error"
    status: ClassVar[int] = 500

    def __init__(self, detail: str) -> None:
        super().__init__(detail)
        self.detail = detail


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


class CheckpointError(AntilogyError):
    code = "bad_checkpoint"


class SetupError(AntilogyError):
    """The installation, the machine or a setting stands in the way."""

    code = "bad_setup"


class DataError(AntilogyError):
    """A recipe or a corpus cannot be read."""

    code = "bad_data"
    status = 422


def error_with_code(code: str, detail: str) -> AntilogyError:
    """Rebuild an error that crossed a queue or HTTP."""
    kinds = {kind.code: kind for kind in AntilogyError.__subclasses__()}
    return kinds.get(code, AntilogyError)(detail)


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
