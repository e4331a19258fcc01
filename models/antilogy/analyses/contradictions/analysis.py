"""Where sources contradict each other, or themselves."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from pydantic import Field, StrictBool, StrictInt

from antilogy.analyses import samples, sources
from antilogy.analyses.analysis import Conclusion, Route
from antilogy.analyses.contradictions import pairing
from antilogy.analyses.contradictions.replies import ContradictionsReply
from antilogy.analyses.presenting import Command, Result, own_table
from antilogy.analyses.rounds import Answers
from antilogy.core.records import Fields
from antilogy.core.requests import Request, Text
from antilogy.formats.reports import render
from antilogy.formats.terminal import one_line

_PASSAGES = [f"{side}_{key}" for key in sources.PASSAGE_COLUMNS for side in "xy"]
_ONE_SOURCE = "There is only one source. Add another, or ask to look within each source."


class Comparison(Request):
    context: Text | None = Field(
        default=None, description="What the sources judge, such as: The paper should be accepted."
    )
    top_k: Annotated[StrictInt, Field(ge=1, le=1000)] = Field(
        default=50, description="How many to give at most."
    )
    within: StrictBool = Field(default=False, description="Look inside each source too.")


class ContradictionsRequest(Comparison):
    sources: sources.Sources


def _flat(result: Result) -> Iterator[Fields]:
    for pair in result.summary["results"]:
        yield pair | {f"{side}_{key}": value for side in "xy" for key, value in pair[side].items()}


class ContradictionsPresenter(sources.SourcesPresenter):
    command = Command(
        "contradictions",
        "Find the passages in which documents contradict each other.",
        "Documents, folders, or a table with a document in each row.",
    )
    layouts = {"rows": own_table(("probability", *_PASSAGES), _flat)}

    def describe(self, result: Result) -> Iterator[str]:
        if not (results := result.summary["results"]):
            count = sum(row.result.get("passages", 0) for row in result.rows())
            yield f"No contradiction was found among the {count:,} passages."
        for rank, pair in enumerate(results, 1):
            yield "\n" * (rank > 1) + f"{rank}. Contradiction: {pair['probability']:.0%}"
            for passage in (pair["x"], pair["y"]):
                yield f"   {one_line(passage['text'])}"
                yield f"     {one_line(sources.citation(passage))}"

    def report(self, questions: Sequence[Result]) -> Iterable[str]:
        return render(
            "contradictions.html",
            results=questions[0].summary["results"],
            options=Comparison(**questions[0].options),
            **sources.what_was_read(questions),
        )


class Contradictions(sources.SourcesAnalysis[Comparison]):
    name, options = "contradictions", Comparison
    rounds = (sources.SPLIT, pairing.ENCODE, pairing.SCREEN, pairing.CONFIRM)
    presenter = ContradictionsPresenter()
    routes = (
        Route(
            "contradictions",
            "Where do the sources contradict each other?",
            ContradictionsRequest,
            ContradictionsReply,
            {"two_sources": {"sources": samples.SOURCES}},
        ),
    )

    def conclude(self, answers: Answers[Comparison]) -> Conclusion:
        count = sum(1 for _ in answers.results(sources.SPLIT))
        summary = {
            "results": [pair.model_dump() for pair in pairing.results(answers)],
            "warnings": [_ONE_SOURCE] * (count == 1 and not answers.options.within),
        }
        return Conclusion(summary, sources.source_rows(answers))
