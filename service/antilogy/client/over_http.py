"""Answers from a server."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote

import httpx
from pydantic import TypeAdapter

from antilogy.client.reviews import given
from antilogy.core.errors import DeadlineError, Failure, SetupError, UnavailableError, error_from
from antilogy.core.learning import (
    CodebookEntry,
    Learned,
    NewTheme,
    Offer,
    SplitRequest,
    Subthemes,
    ThemeEdit,
    Undone,
)
from antilogy.core.records import Fields, Job, Page
from antilogy.core.replies import Reply
from antilogy.core.review import Audit, AuditRequest, Groups, JobChanges, RowPage
from antilogy.core.second_reading import ReadingOptions
from antilogy.core.text import encoded, storable

if TYPE_CHECKING:
    from antilogy.analyses.reading import Files

LIMITS = httpx.Limits()
"""No limit. Past 20 connections, the default may close one that another thread is about to use."""
_JSON = {"Content-Type": "application/json"}

T = TypeVar("T")


class OverHttp:
    keeps_jobs = True
    """A job on a server can outlast its client."""

    def __init__(self, url: str, api_key: str | None, timeout: float) -> None:
        headers = {b"Authorization": f"Bearer {api_key.strip()}".encode()} if api_key else {}
        try:
            self._http = httpx.Client(base_url=url, headers=headers, timeout=timeout, limits=LIMITS)
        except httpx.InvalidURL as error:
            raise SetupError(f"The server's URL is not valid: {error}.") from error
        if self._http.base_url.scheme not in ("http", "https"):
            raise SetupError("The server's URL must start with http:// or https://.")
        self._server = self._http.base_url.netloc.decode()

    def ask(self, route: str, fields: dict[str, object]) -> dict[str, Any]:
        return self.send(_reply, "POST", route, fields)

    def start(self, task: str, fields: Mapping[str, object]) -> Job:
        """The body is made on disk first, so rows that fail halfway send nothing."""
        with TemporaryFile() as body:
            body.writelines(piece.encode() for piece in _pieces({"task": task, "input": fields}))
            body.seek(0)
            with self._call("POST", "jobs", content=body, headers=_JSON) as response:
                return Job.model_validate_json(response.read())

    def upload(self, task: str, files: "Files", options: Fields) -> Job:
        folders = {
            "in_folder": [file.in_folder for file in files.files],
            "other_kinds": files.other_kinds,
        }
        form = {"task": task, "options": encoded(options | folders)}
        parts = [("file", (storable(file.name), _LazyFile(file.path))) for file in files.files]
        with self._call("POST", "jobs", data=form, files=parts) as response:
            return Job.model_validate_json(response.read())

    def job(self, job_id: str) -> Job:
        return self.send(Job.model_validate, "GET", f"jobs/{quote(job_id, safe='')}")

    def export(
        self, job_id: str, format: str, layout: str, group_by: str | list[str] | None, masked: bool
    ) -> Iterator[bytes]:
        query = given(format=format, layout=layout, group_by=group_by, masked=masked)
        with self._call("GET", f"jobs/{job_id}/result", params=query) as response:
            yield from response.iter_bytes()

    def page(self, cursor: int | None) -> Page[Job]:
        return self.send(Page[Job].model_validate, "GET", "jobs", cursor=cursor)

    def change(self, job_id: str, changes: JobChanges) -> Job:
        body = changes.model_dump(exclude_unset=True)
        return self.send(Job.model_validate, "PATCH", f"jobs/{job_id}", body)

    def reviewer(self, job_id: str, question: int) -> "RemoteReview":
        return RemoteReview(self, job_id, question)

    def second_reading(self, job_id: str, question: int, options: ReadingOptions | None) -> Job:
        """None withdraws it."""
        method, body = ("POST", dict(options)) if options else ("DELETE", None)
        route = f"jobs/{job_id}/second-reading"
        return self.send(Job.model_validate, method, route, body, question=question)

    def send(
        self,
        read: Callable[[Any], T],
        method: str,
        route: str,
        body: object = None,
        *,
        revision: int | None = None,
        **query: Any,
    ) -> T:
        """`read` is given the reply's JSON. If it refuses that, something else has answered."""
        content = None if body is None else encoded(body)
        headers = _JSON | ({} if revision is None else {"If-Match": str(revision)})
        with self._call(
            method, route, content=content, params=given(**query), headers=headers
        ) as response:
            return read(json.loads(response.read() or "{}"))

    def delete(self, job_id: str) -> None:
        self.send(dict, "DELETE", f"jobs/{job_id}")

    def close(self) -> None:
        self._http.close()

    @contextmanager
    def _call(self, method: str, route: str, **options: Any) -> Iterator[httpx.Response]:
        try:
            with self._http.stream(method, route, **options) as response:
                try:
                    if not response.is_success:
                        raise error_from(Failure.model_validate_json(response.read()))
                    yield response
                except (ValueError, KeyError, TypeError) as error:
                    raise UnavailableError(
                        f"{self._server} answered {response.status_code}, but not as Antilogy "
                        "does. Check the URL, and any proxy in between."
                    ) from error
        except httpx.ReadTimeout as error:
            raise DeadlineError(f"{self._server} did not answer in time.") from error
        except httpx.HTTPError as error:
            raise UnavailableError(
                f"Cannot reach {self._server} ({error}). Check that `antilogy serve` runs there."
            ) from error


@dataclass
class _LazyFile:
    """It is open only while a block is read, since a process may not open thousands at once."""

    path: Path
    offset: int = 0

    def read(self, size: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(self.offset)
            self.offset += size
            return file.read(size)


@dataclass(frozen=True)
class RemoteReview:
    """`JobReview`'s methods, through its routes."""

    http: OverHttp
    job_id: str
    question: int

    def rows(self, filters: Fields, limit: int, cursor: int | None) -> RowPage:
        query = filters | {"limit": limit, "cursor": cursor}
        return self._send(RowPage.model_validate, "GET", "rows", **query)

    def correct(
        self, index: int, correction: Fields | None, revision: int | None, blind: bool | None
    ) -> Fields:
        method = "DELETE" if correction is None else "PUT"
        return self._send(dict, method, f"rows/{index}", correction, revision=revision, blind=blind)

    def learn(self) -> Learned:
        return self._send(Learned.model_validate, "POST", "learn")

    def unlearn(self) -> Learned:
        return self._send(Learned.model_validate, "DELETE", "learn")

    def undo(self) -> Undone:
        return self._send(Undone.model_validate, "POST", "undo")

    def edit_theme(self, id: int, edit: ThemeEdit | None) -> None:
        body = edit.model_dump(exclude_unset=True) if edit else None
        self._send(dict, "PUT" if edit else "DELETE", f"themes/{id}", body)

    def add_theme(self, new: NewTheme) -> Offer:
        return self._send(Offer.model_validate, "POST", "themes", new.model_dump())

    def similar(self, id: int) -> Offer:
        return self._send(Offer.model_validate, "GET", f"themes/{id}/similar")

    def split_theme(self, id: int, request: SplitRequest) -> Subthemes:
        route = f"themes/{id}/split"
        return self._send(Subthemes.model_validate, "POST", route, request.model_dump())

    def codebook(self) -> list[CodebookEntry]:
        return self._send(TypeAdapter(list[CodebookEntry]).validate_python, "GET", "codebook")

    def audit(self, request: AuditRequest) -> Audit:
        return self._send(Audit.model_validate, "POST", "audit", request.model_dump())

    def groups(self) -> Groups:
        return self._send(Groups.model_validate, "GET", "groups")

    def _send(
        self, read: Callable[[Any], T], method: str, route: str, body: object = None, **query: Any
    ) -> T:
        route = f"jobs/{self.job_id}/{route}"
        return self.http.send(read, method, route, body, question=self.question, **query)


def _reply(fields: dict[str, Any]) -> dict[str, Any]:
    Reply.model_validate(fields)
    return fields


def _pieces(value: object) -> Iterator[str]:
    """JSON, with an iterator written as a list, one item at a time."""
    if isinstance(value, Mapping):
        for position, (key, item) in enumerate(value.items()):
            yield f"{',' if position else '{'}{encoded(key)}:"
            yield from _pieces(item)
        yield "}" if value else "{}"
    elif isinstance(value, Iterator):
        yield "["
        yield from ("," * bool(position) + encoded(item) for position, item in enumerate(value))
        yield "]"
    else:
        yield encoded(value)
