"""Reads the body of `POST /jobs`, which is JSON or an uploaded file."""

import json
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from antilogy.core.errors import InvalidInputError
from antilogy.core.limits import Limits
from antilogy.core.requests import Strict
from antilogy.core.text import storable
from antilogy.core.validation import validated
from antilogy.jobs.kinds import TaskName
from antilogy.jobs.submission import JobInput, from_fields, job_kind
from antilogy.jobs.uploads import from_file


class JobRequest(Strict):
    task: TaskName
    input: dict[str, Any]


class JobUpload(Strict):
    task: TaskName
    file: Any
    options: str = "{}"


_UPLOAD_SCHEMA = JobUpload.model_json_schema()
_UPLOAD_SCHEMA["properties"]["file"] = {"type": "string", "format": "binary"}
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
            "multipart/form-data": {"schema": _UPLOAD_SCHEMA},
        },
    }
}


@asynccontextmanager
async def job_input(http: Request, limits: Limits) -> AsyncIterator[JobInput]:
    media_type = http.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type == "application/json":
        request = validated(
            JobRequest, await run_in_threadpool(_json, await http.body(), "The body")
        )
        yield from_fields(request.task, request.input)
    elif media_type == "multipart/form-data":
        async with http.form(max_files=1, max_fields=10) as form:
            with TemporaryDirectory() as folder:
                yield await run_in_threadpool(_uploaded, form, Path(folder, "upload"), limits)
    else:
        raise InvalidInputError("Content-Type must be application/json or multipart/form-data.")


def _uploaded(form: FormData, path: Path, limits: Limits) -> JobInput:
    upload = validated(JobUpload, dict(form))
    if not isinstance(upload.file, UploadFile):
        raise InvalidInputError("file must be a file. With curl, write -F file=@comments.csv.")
    options = _json(upload.options or "{}", "options")
    with path.open("wb") as copy:
        shutil.copyfileobj(upload.file.file, copy)
    return from_file(
        job_kind(upload.task), path, storable(upload.file.filename or "file"), options, limits
    )


def _json(text: str | bytes, what: str) -> dict[str, Any]:
    try:
        fields = json.loads(text)
    except json.JSONDecodeError as error:
        raise InvalidInputError(
            f"{what} is not valid JSON at character {error.pos}: {error.msg}."
        ) from None
    except (ValueError, RecursionError):
        raise InvalidInputError(f"{what} cannot be read. Send a JSON object in UTF-8.") from None
    if not isinstance(fields, dict):
        raise InvalidInputError(f"{what} must be a JSON object.")
    return fields
