"""Each statement's vector and stance under one context."""

from collections.abc import Iterable, Iterator, Mapping

from pydantic import BaseModel

from antilogy.analyses import samples
from antilogy.analyses.analysis import Analysis, Route
from antilogy.analyses.embeddings.replies import EmbeddingsReply
from antilogy.analyses.presenting import Command, Layout, Presenter, Result
from antilogy.analyses.rounds import Round, TextRow
from antilogy.core.requests import InContext, Texts
from antilogy.doge import verdicts
from antilogy.doge.model import Doge
from antilogy.runtime.sequences import Arrays, Plan, stacked

_EXAMPLE = {"context": samples.CONTEXT, "texts": [samples.FOR, samples.AGAINST]}


class EmbeddingsRequest(InContext):
    texts: Texts


class Embedded(BaseModel):
    embedding: list[float]
    stance: float
    truncated: bool


def _embed(model: Doge, options: InContext, rows: list[TextRow]) -> Plan[list[Embedded]]:
    context, *texts = model.tokenizer.encode_all([options.context, *(row.text for row in rows)])

    def finish(outputs: list[Arrays]) -> list[Embedded]:
        found = stacked(outputs)
        stances = verdicts.stance(verdicts.camp_shares(found, model.calibration)).tolist()
        return [
            Embedded(embedding=vector, stance=stance, truncated=model.overflows(text, context))
            for text, vector, stance in zip(
                texts, found["embedding"].tolist(), stances, strict=True
            )
        ]

    return Plan([model.in_context(text, context) for text in texts], finish)


class EmbeddingsPresenter(Presenter):
    command = Command(
        "embeddings", "Give each statement its vector and stance.", "A table of statements.", "csv"
    )
    layouts = {"rows": Layout(("stance", "embedding", "truncated", "note"))}

    def lists(self, result: Result) -> Mapping[str, Iterable[object]]:
        def column(name: str) -> Iterator[object]:
            return (row.result.get(name) for row in result.rows())

        return {
            "embeddings": column("embedding"),
            "stances": column("stance"),
            "truncated": column("truncated"),
            "errors": result.errors(),
        }


class Embeddings(Analysis[InContext]):
    name, options, rows_field, rows_setting = "embeddings", InContext, "texts", "max_job_embeddings"
    rounds = (Round(TextRow, Embedded, _embed),)
    presenter = EmbeddingsPresenter()
    routes = (
        Route(
            "embeddings",
            "Each statement's vector and stance under one context.",
            EmbeddingsRequest,
            EmbeddingsReply,
            {"two_statements": _EXAMPLE},
        ),
    )
