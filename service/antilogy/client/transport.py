"""What the client needs from a way to an answer."""

from collections.abc import Iterator, Mapping
from typing import Any, Protocol

from antilogy.core.records import Job


class Transport(Protocol):
    poll_seconds: float

    def ask(self, route: str, fields: dict[str, object]) -> dict[str, Any]: ...

    def start(self, task: str, fields: Mapping[str, object]) -> Job: ...

    def job(self, job_id: str) -> Job: ...

    def rows(self, job_id: str) -> Iterator[dict[str, Any]]: ...

    def result(self, job_id: str) -> dict[str, Any]: ...

    def delete(self, job_id: str) -> None: ...

    def close(self) -> None: ...
