"""Reads the body of `POST /jobs`, which is JSON or uploaded files."""

import json
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field
from starlette.datastructures import FormData, UploadFile

from antilogy.analyses.reading import File, Files
from antilogy.analyses.registry import ANALYSES, analysis_named
from antilogy.core.errors import InvalidInputError
from antilogy.core.requests import Strict
from antilogy.core.settings import Settings
from antilogy.core.text import storable
from antilogy.core.validation import validated
from antilogy.jobs.submission import JobInput, from_fields, from_files

_MOST_FILES = 10_000
_Task = Annotated[str, Field(json_schema_extra={"enum": [each.name for each in ANALYSES]})]


class JobRequest(Strict):
    task: _Task
    input: dict[str, Any]


class JobUpload(Strict):
    task: _Task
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
async def job_input(http: Request, settings: Settings) -> AsyncIterator[JobInput]:
    media_type = http.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type == "application/json":
        request = validated(
            JobRequest, await run_in_threadpool(_json, await http.body(), "The body")
        )
        yield from_fields(request.task, request.input)
    elif media_type == "multipart/form-data":
        async with http.form(max_files=_MOST_FILES, max_fields=10) as form:
            with TemporaryDirectory() as folder:
                yield await run_in_threadpool(_uploaded, form, Path(folder), settings)
    else:
        raise InvalidInputError("Content-Type must be application/json or multipart/form-data.")


def _uploaded(form: FormData, folder: Path, settings: Settings) -> JobInput:
    """Several documents are read as a folder of them would be."""
    upload, parts, files = validated(JobUpload, dict(form)), form.getlist("file"), []
    for number, part in enumerate(parts):
        if not isinstance(part, UploadFile):
            raise InvalidInputError("file must be a file. With curl, write -F file=@comments.csv.")
        file = File(folder / str(number), storable(part.filename or "file"))
        with file.path.open("wb") as copy:
            shutil.copyfileobj(part.file, copy)
        files.append(file._replace(in_folder=file.name) if parts[1:] and file.is_document else file)
    limit = settings.max_job_body_bytes
    options = _json(upload.options or "{}", "options")
    return from_files(analysis_named(upload.task), Files(files, limit, limit), options)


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
