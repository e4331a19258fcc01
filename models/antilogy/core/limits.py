"""How much one request may hold. Checked on the raw fields, ahead of any costlier work."""

from collections.abc import Iterator

from pydantic import BaseModel, PositiveInt

from antilogy.core.errors import TooLargeError

_STATEMENTS = ("context", "x", "y", "X", "Y", "id", "model")


class Limits(BaseModel):
    max_body_bytes: PositiveInt = 10 * 2**20
    max_statement_characters: PositiveInt = 10_000
    max_pairs: PositiveInt = 1_000
    max_statements: PositiveInt = 2_000
    max_document_characters: PositiveInt = 50_000

    def check(self, fields: object) -> None:
        """Fields of the wrong type pass here, for validation to refuse."""
        for field, size, unit, setting in _sizes(fields):
            limit = getattr(self, setting)
            if size > limit:
                raise TooLargeError(
                    f"{field} has {size:,} {unit}, and the limit is {limit:,}. "
                    f"Send it in parts, or raise ANTILOGY_{setting.upper()}."
                )


def _sizes(fields: object) -> Iterator[tuple[str, int, str, str]]:
    """A list's length comes before its items, so that an over-long one is never walked."""
    if not isinstance(fields, dict):
        return
    items, texts, propositions, heads = (
        value if isinstance(value := fields.get(name), list) else []
        for name in ("items", "texts", "propositions", "heads")
    )
    yield "items", len(items), "pairs", "max_pairs"
    yield "texts", len(texts), "statements", "max_statements"
    yield "heads", len(heads), "entries", "max_document_characters"
    yield "propositions", len(propositions), "entries", "max_document_characters"
    joined = sum(_length(text) + 1 for text in propositions) - 1
    yield "propositions", joined, "characters when joined", "max_document_characters"
    yield "text", _length(fields.get("text")), "characters", "max_document_characters"

    statements = {f"texts[{index}]": text for index, text in enumerate(texts)}
    for prefix, row in [("", fields), *((f"items[{i}].", row) for i, row in enumerate(items))]:
        if isinstance(row, dict):
            statements |= {prefix + name: row.get(name) for name in _STATEMENTS}
    for field, text in statements.items():
        yield field, _length(text), "characters", "max_statement_characters"


def _length(value: object) -> int:
    return len(value) if isinstance(value, str) else 0
