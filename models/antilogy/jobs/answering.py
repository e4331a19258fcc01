"""Answers one chunk. Whatever is wrong with a row stays that row's error."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from pydantic import BaseModel

from antilogy.core.errors import AntilogyError, InferenceError
from antilogy.core.language import language_warnings
from antilogy.core.limits import Limits
from antilogy.core.replies import Reply
from antilogy.core.requests import Request
from antilogy.core.text import storable
from antilogy.core.validation import validated
from antilogy.jobs.kinds import JOB_KINDS, DocumentRow, Fields, TextRow
from antilogy.store.jobs import Spec

Ask = Callable[[Sequence[Request]], Sequence[Reply | InferenceError]]


def answer_chunk(spec: Spec, chunk: str, ask: Ask, limits: Limits) -> list[Fields]:
    kind = JOB_KINDS[spec.task]
    rows = [row for row, _ in json.loads(chunk)["entries"]]
    results: dict[int, Fields] = {}
    valid: dict[int, BaseModel] = {}
    for index, row in enumerate(rows):
        try:
            if kind.row is TextRow and isinstance(row, str):
                limits.enforce("text", len(row), "characters", "max_job_statement_characters")
            limits.check_in_job(row)
            valid[index] = validated(kind.row, kind.fields(row))
        except AntilogyError as error:
            results[index] = failure(error)
    groups = [[index] for index in valid] if kind.row is DocumentRow else [list(valid)]
    while groups := [group for group in groups if group]:
        requests = [kind.request(spec.options, [valid[i] for i in group]) for group in groups]
        again: list[list[int]] = []
        for group, reply in zip(groups, ask(requests), strict=True):
            if isinstance(reply, Reply):
                results |= zip(group, kind.results(reply, len(group)), strict=True)
            elif len(group) == 1:
                results[group[0]] = failure(reply)
            else:
                again += [group[::2], group[1::2]]
        groups = again
    for index, row in valid.items():
        if warnings := language_warnings(row):
            results[index]["warnings"] = warnings
    return [results[index] for index in range(len(rows))]


def failure(error: AntilogyError) -> Fields:
    return {"error": {"code": error.code, "detail": error.detail}}


def id_of(row: Any) -> str | int | None:
    """Even from a row that is not valid."""
    found = row.get("id") if isinstance(row, dict) else None
    return storable(found) if isinstance(found, str) else found if isinstance(found, int) else None
