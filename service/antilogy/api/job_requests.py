"""Reads the body of `POST /jobs`, which is JSON or uploaded files, and that of a preview."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from antilogy.analyses.reading import File, Files
from antilogy.analyses.registry import ANALYSES, analysis_named
from antilogy.api.forms import Form, read_form
from antilogy.api.json_job import read_job
from antilogy.core.errors import InvalidInputError
from antilogy.core.requests import Strict, Text
from antilogy.core.settings import Settings
from antilogy.core.validation import validated
from antilogy.jobs.submission import JobInput, from_fields, from_files

_MOST_FILES = 10_000
_Task = Annotated[str, Field(json_schema_extra={"enum": [kind.name for kind in ANALYSES]})]


class JobRequest(Strict):
    task: _Task
    input: dict[str, Any]


class Upload(Strict):
    file: Any
    options: str = "{}"


class JobUpload(Upload):
    task: _Task


class _Folders(BaseModel):
    in_folder: list[Text | None] = []
    """Each file's path below the folder that a command was given, if it came from one."""
    other_kinds: list[Text] = []
    """The folder's files that are not documents, and were not sent."""


def _upload_content(upload: type[Upload]) -> dict[str, Any]:
    schema = upload.model_json_schema()
    schema["properties"]["file"] = {"type": "string", "format": "binary"}
    return {"multipart/form-data": {"schema": schema}}


_PAIR = {"id": 1, "context": "Delivery", "x": "It came early.", "y": "It came late."}

OPENAPI = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {
                "schema": JobRequest.model_json_schema(),
                "examples": {
                    "pairs": {"value": {"task": "dichotomy", "input": {"items": [_PAIR]}}}
                },
            },
            **_upload_content(JobUpload),
        },
    }
}
PREVIEW_OPENAPI = {"requestBody": {"required": True, "content": _upload_content(Upload)}}


@asynccontextmanager
async def job_input(http: Request, settings: Settings) -> AsyncIterator[JobInput]:
    media_type = http.headers.get("content-type", "").partition(";")[0].strip().lower()
    with TemporaryDirectory() as folder:
        if media_type == "application/json":
            body = await _saved(http, Path(folder, "body"))
            request = validated(JobRequest, await run_in_threadpool(read_job, body, settings))
            yield from_fields(request.task, request.input)
        elif media_type == "multipart/form-data":
            form = await read_form(http, Path(folder), most_files=_MOST_FILES)
            yield await run_in_threadpool(_uploaded, form, settings)
        else:
            raise InvalidInputError("Content-Type must be application/json or multipart/form-data.")


@asynccontextmanager
async def table_upload(http: Request) -> AsyncIterator[tuple[File, dict[str, Any]]]:
    """One file, and the options that say how to read it."""
    with TemporaryDirectory() as folder:
        upload = validated(Upload, dict(await read_form(http, Path(folder), most_files=1)))
        yield _file(upload.file), _options(upload)


async def _saved(http: Request, path: Path) -> Path:
    with path.open("wb") as copy:
        async for block in http.stream():
            await run_in_threadpool(copy.write, block)
    return path


def _file(part: object) -> File:
    if not isinstance(part, File):
        raise InvalidInputError("file must be a file. With curl, write -F file=@comments.csv.")
    return part


def _uploaded(form: Form, settings: Settings) -> JobInput:
    """Several documents are read as a folder of them would be."""
    upload, parts, files = validated(JobUpload, dict(form)), form.getlist("file"), []
    for file in map(_file, parts):
        files.append(file._replace(in_folder=file.name) if parts[1:] and file.is_document else file)
    limit, options = settings.max_job_body_bytes, _options(upload)
    folders = validated(_Folders, options, "options")
    if paths := folders.in_folder:
        files = [
            file._replace(in_folder=path) for file, path in zip_longest(files, paths[: len(files)])
        ]
    own = {name: value for name, value in options.items() if name not in _Folders.model_fields}
    given = Files(files, limit, limit, other_kinds=folders.other_kinds)
    return from_files(analysis_named(upload.task), given, own)


def _options(upload: Upload) -> dict[str, Any]:
    try:
        fields = json.loads(upload.options or "{}")
    except json.JSONDecodeError as error:
        raise InvalidInputError(
            f"options is not valid JSON at character {error.pos}: {error.msg}."
        ) from None
    except (ValueError, RecursionError):
        raise InvalidInputError("options cannot be read. Send a JSON object in UTF-8.") from None
    if not isinstance(fields, dict):
        raise InvalidInputError("options must be a JSON object.")
    return fields
