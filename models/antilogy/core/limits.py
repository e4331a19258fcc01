"""How much one request may hold. Checked on the raw fields, ahead of any costlier work."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, PositiveInt

from antilogy.core.errors import TooLargeError

_STATEMENTS = ("context", "x", "y", "X", "Y", "statement", "id", "model")
_LISTS_OF_STATEMENTS = ("texts", "statements", "candidates")
_LISTS_OF_OBJECTS = {"items": "pairs", "examples": "statements"}

_Size = tuple[str, int, str, str]
"""A field, its size, the unit, and the setting that limits it, less its prefix."""


class Limits(BaseModel):
    max_body_bytes: PositiveInt = 10 * 2**20
    max_statement_characters: PositiveInt = 10_000
    max_pairs: PositiveInt = 1_000
    max_statements: PositiveInt = 2_000
    max_document_characters: PositiveInt = 50_000

    max_job_body_bytes: PositiveInt = 200 * 2**20
    max_job_statement_characters: PositiveInt = 100_000
    max_job_rows: PositiveInt = 1_000_000
    max_job_embeddings: PositiveInt = 100_000
    max_job_document_characters: PositiveInt = 2_000_000

    def check(self, fields: object) -> None:
        """Fields of the wrong type pass here, for validation to refuse."""
        for field, size, unit, name in _sizes(fields):
            self.enforce(field, size, unit, f"max_{name}")

    def check_in_job(self, fields: object) -> None:
        """For one row of a job, or its options."""
        for field, size, unit, name in _own_sizes(fields if isinstance(fields, dict) else {}):
            self.enforce(field, size, unit, f"max_job_{name}")

    def enforce(self, field: str, size: int, unit: str, setting: str) -> None:
        limit = getattr(self, setting)
        if size > limit:
            has_job = "job" not in setting and not field.startswith("examples")
            raise TooLargeError(
                f"{field} has {size:,} {unit}, and the limit is {limit:,}. Send it "
                f"{'to /jobs' if has_job else 'in parts'}, or raise ANTILOGY_{setting.upper()}."
            )


def _sizes(fields: object) -> Iterator[_Size]:
    """A list's length comes before its items, so that an over-long one is never walked."""
    if not isinstance(fields, dict):
        return
    yield from _own_sizes(fields)
    for name in _LISTS_OF_STATEMENTS:
        yield name, len(texts := _list(fields, name)), "statements", "statements"
        for index, text in enumerate(texts):
            yield f"{name}[{index}]", _length(text), "characters", "statement_characters"
    for name, setting in _LISTS_OF_OBJECTS.items():
        yield name, len(rows := _list(fields, name)), "entries", setting
        for index, row in enumerate(rows):
            for field, size, unit, limit in _own_sizes(row) if isinstance(row, dict) else ():
                yield f"{name}[{index}].{field}", size, unit, limit


def _own_sizes(fields: dict[str, Any]) -> Iterator[_Size]:
    for name in ("heads", "propositions", "relations"):
        yield name, len(_list(fields, name)), "entries", "document_characters"
    joined = sum(_length(text) + 1 for text in _list(fields, "propositions")) - 1
    yield "propositions", joined, "characters when joined", "document_characters"
    yield "text", _length(fields.get("text")), "characters", "document_characters"
    for name in _STATEMENTS:
        yield name, _length(fields.get(name)), "characters", "statement_characters"


def _list(fields: dict[str, Any], name: str) -> list[Any]:
    return value if isinstance(value := fields.get(name), list) else []


def _length(value: object) -> int:
    return len(value) if isinstance(value, str) else 0
