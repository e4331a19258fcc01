"""What some sources say for and against each claim."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from pydantic import Field, StrictInt

from antilogy.analyses import samples, sources
from antilogy.analyses.analysis import Answers, Command, Fields, Finished, Round, Route, own_table
from antilogy.analyses.evidence import verifying
from antilogy.analyses.vectors import encoding
from antilogy.core.limits import Limit
from antilogy.core.replies import EvidenceReply
from antilogy.core.requests import Request, Text
from antilogy.formats.reports import render
from antilogy.formats.terminal import one_line

_SIDES = ("supporting", "contradicting")
_MOST_PRINTED = 20
_MOST_REPORTED = 1000


class Claims(Request):
    claims: Annotated[list[Text], Limit("claims", "max_claims", "max_job_claims")] = Field(
        min_length=1, fail_fast=True, description="What to check."
    )
    top_k: Annotated[StrictInt, Field(ge=1, le=50)] = Field(
        default=5, description="How many passages to give at most, on each side."
    )


class EvidenceRequest(Claims):
    sources: sources.Sources


def _findings(finished: Finished) -> Iterator[Fields]:
    """One for each passage, and one for a claim that has none."""
    for each in finished.summary["results"]:
        found = [passage | {"side": side} for side in _SIDES for passage in each[side]]
        yield from (each | passage for passage in found or [{}])


def _claims(finished: Finished) -> Iterator[Fields]:
    for each in finished.summary["results"]:
        yield each | {side: len(each[side]) for side in _SIDES}


class Evidence(sources.OfSources):
    name, options = "evidence", Claims
    routes = (
        Route(
            "evidence",
            "What do the sources say for and against each claim?",
            EvidenceRequest,
            EvidenceReply,
            {"one_claim": {"claims": [samples.CLAIM], "sources": samples.SOURCES}},
        ),
    )
    command = Command(
        "evidence",
        "Check claims against sources, and cite the passages on both sides.",
        "Documents, folders or tables to search.",
        prints=None,
        lists={"claims": "claim"},
    )
    layouts = {
        "rows": own_table(
            ("claim", "verdict", "side", "probability", *sources.PASSAGE_COLUMNS), _findings
        ),
        "claims": own_table(("claim", "verdict", *_SIDES), _claims),
    }
    rounds = (
        Round(sources.split),
        encoding(verifying.texts),
        Round(verifying.verify, verifying.candidates),
        Round(verifying.confirm, verifying.suspects),
    )

    def summarise(self, answers: Answers) -> Fields:
        return {"results": [each.model_dump() for each in verifying.results(answers)]}

    def describe(self, finished: Finished) -> Iterator[str]:
        results = finished.summary["results"]
        for number, each in enumerate(results[:_MOST_PRINTED]):
            verdict = each["verdict"].replace("_", " ").capitalize()
            yield "\n" * bool(number) + f"{verdict}: {one_line(each['claim'])}"
            for side, sign in zip(_SIDES, ("for    ", "against"), strict=True):
                for passage in each[side]:
                    yield f"  {sign}  {passage['probability']:>4.0%}  {one_line(passage['text'])}"
                    yield f"{'':17}{one_line(sources.citation(passage))}"
        if len(results) > _MOST_PRINTED:
            counts = Counter(each["verdict"].replace("_", " ") for each in results).most_common()
            tally = ", ".join(f"{count:,} {verdict}" for verdict, count in counts)
            yield f"\nThose are the first {_MOST_PRINTED}, and --output has all: {tally}."

    def report(self, questions: Sequence[Finished]) -> Iterable[str]:
        results = questions[0].summary["results"]
        return render(
            "evidence.html",
            results=results[:_MOST_REPORTED],
            verdicts=Counter(each["verdict"] for each in results),
            **sources.what_was_read(questions),
        )
