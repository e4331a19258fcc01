"""Each statement's vector and stance under one context."""

from collections.abc import Iterable, Iterator, Mapping

from pydantic import BaseModel

from antilogy.analyses import samples
from antilogy.analyses.analysis import (
    Analysis,
    Command,
    Finished,
    Layout,
    Route,
    TextRow,
    errors_of,
)
from antilogy.core.replies import EmbeddingsReply
from antilogy.core.requests import InContext, Texts
from antilogy.doge import verdicts
from antilogy.doge.model import Doge
from antilogy.runtime.sequences import Arrays, Plan


class EmbeddingsRequest(InContext):
    texts: Texts


class Embedded(BaseModel):
    embedding: list[float]
    stance: float
    truncated: bool


class Embeddings(Analysis):
    name, family, rows_setting = "embeddings", "doge", "max_job_embeddings"
    routes = (
        Route(
            "embeddings",
            "Each statement's vector and stance under one context.",
            EmbeddingsRequest,
            EmbeddingsReply,
            {
                "two_statements": {
                    "context": samples.CONTEXT,
                    "texts": [samples.FOR, samples.AGAINST],
                }
            },
        ),
    )
    command = Command(
        "embeddings", "Give each statement its vector and stance.", "A table of statements."
    )
    layouts = {"rows": Layout(("stance", "embedding", "truncated", "note"))}

    def plan(self, model: Doge, options: InContext, rows: list[TextRow]) -> Plan[list[Embedded]]:
        context = model.tokenizer.encode(options.context)
        texts = [model.tokenizer.encode(row.text) for row in rows]

        def finish(outputs: list[Arrays]) -> list[Embedded]:
            return [
                Embedded(
                    embedding=each["embedding"].tolist(),
                    stance=verdicts.stance(verdicts.camp_shares(each["stance"], model.calibration)),
                    truncated=model.overflows(text, context),
                )
                for text, each in zip(texts, outputs, strict=True)
            ]

        return Plan([model.in_context(text, context) for text in texts], finish)

    def lists(self, finished: Finished) -> Mapping[str, Iterable[object]]:
        def column(name: str) -> Iterator[object]:
            return (each.result.get(name) for each in finished.rows())

        return {
            "embeddings": column("embedding"),
            "stances": column("stance"),
            "truncated": column("truncated"),
            "errors": errors_of(finished),
        }
