"""What callers get back for their texts."""

from typing import Any

from pydantic import Field

from antilogy.core.replies import Reply, data_frame


class EmbeddingsReply(Reply):
    embeddings: list[list[float]] = Field(description="Unit length. `score` is 1 - dot product.")
    stances: list[float]
    truncated: list[bool]

    def to_pandas(self) -> Any:
        rows = zip(self.stances, self.embeddings, self.truncated, strict=True)
        return data_frame([{"stance": s, "embedding": e, "truncated": t} for s, e, t in rows])
