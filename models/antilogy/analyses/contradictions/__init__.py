"""Where sources contradict each other, or themselves."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from pydantic import Field, StrictBool, StrictInt

from antilogy.analyses import samples, sources
from antilogy.analyses.analysis import Answers, Command, Fields, Finished, Round, Route, own_table
from antilogy.analyses.contradictions import pairing
from antilogy.analyses.vectors import encoding
from antilogy.core.replies import ContradictionsReply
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


def _flat(finished: Finished) -> Iterator[Fields]:
    for each in finished.summary["results"]:
        yield each | {f"{side}_{key}": value for side in "xy" for key, value in each[side].items()}


class Contradictions(sources.OfSources):
    name, options = "contradictions", Comparison
    routes = (
        Route(
            "contradictions",
            "Where do the sources contradict each other?",
            ContradictionsRequest,
            ContradictionsReply,
            {"two_sources": {"sources": samples.SOURCES}},
        ),
    )
    command = Command(
        "contradictions",
        "Find the passages in which documents contradict each other.",
        "Documents, folders, or a table with a document in each row.",
        prints=None,
    )
    layouts = {"rows": own_table(("probability", *_PASSAGES), _flat)}
    rounds = (
        Round(sources.split),
        encoding(sources.passages_of),
        Round(pairing.screen, pairing.pairs),
        Round(pairing.confirm, pairing.suspects),
    )

    def summarise(self, answers: Answers) -> Fields:
        is_alone = (
            not answers.options.within and sum(1 for _ in answers.results(sources.Split)) == 1
        )
        return {
            "results": [each.model_dump() for each in pairing.results(answers)],
            "warnings": [_ONE_SOURCE] * is_alone,
        }

    def describe(self, finished: Finished) -> Iterator[str]:
        if not (results := finished.summary["results"]):
            count = sum(each.result.get("passages", 0) for each in finished.rows())
            yield f"No contradiction was found among the {count:,} passages."
        for rank, each in enumerate(results, 1):
            yield "\n" * (rank > 1) + f"{rank}. Contradiction: {each['probability']:.0%}"
            for passage in (each["x"], each["y"]):
                yield f"   {one_line(passage['text'])}"
                yield f"     {one_line(sources.citation(passage))}"

    def report(self, questions: Sequence[Finished]) -> Iterable[str]:
        return render(
            "contradictions.html",
            results=questions[0].summary["results"],
            options=Comparison(**questions[0].options),
            **sources.what_was_read(questions),
        )
