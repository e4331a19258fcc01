"""Answers one chunk. Whatever is wrong with a row stays that row's error."""

import json
from typing import Any

from antilogy.analyses.analysis import Analysis, Fields
from antilogy.analyses.answering import Run, answer_round
from antilogy.core.errors import AntilogyError, InferenceError
from antilogy.core.language import language_warnings
from antilogy.core.limits import check_in_job
from antilogy.core.settings import Settings
from antilogy.core.validation import validated
from antilogy.store.chunks import Lease


def answer_chunk(analysis: Analysis, lease: Lease, run: Run, settings: Settings) -> list[Fields]:
    options = analysis.options(**lease.spec.options)

    def answer(rows: list[Any]) -> list[Fields]:
        """Rows on which the model fails are found by halving."""
        try:
            return answer_round(analysis, lease.round, options, rows, run) if rows else []
        except InferenceError as error:
            half = len(rows) // 2
            return answer(rows[:half]) + answer(rows[half:]) if half else [failure(error)]

    sent = [row for row, _ in json.loads(lease.input)["entries"]]
    if lease.round:
        return answer(sent)
    results, valid = {}, {}
    for index, fields in enumerate(map(analysis.row.fields_of, sent)):
        try:
            check_in_job(analysis.row, fields, settings)
            valid[index] = validated(analysis.row, fields)
        except AntilogyError as error:
            results[index] = failure(error)
    for (index, row), result in zip(valid.items(), answer([*valid.values()]), strict=True):
        warnings = language_warnings(row)
        results[index] = result | ({"warnings": warnings} if warnings else {})
    return [results[index] for index in range(len(sent))]


def failure(error: AntilogyError) -> Fields:
    return {"error": {"code": error.code, "detail": error.detail}}
