"""What some sources say for and against each claim."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from pydantic import Field, StrictInt

from antilogy.analyses import samples, sources
from antilogy.analyses.analysis import Conclusion, Route
from antilogy.analyses.evidence import verifying
from antilogy.analyses.evidence.replies import EvidenceReply
from antilogy.analyses.presenting import Command, Result, own_table
from antilogy.analyses.rounds import Answers
from antilogy.core.limits import Limit
from antilogy.core.records import Fields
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


def _findings(result: Result) -> Iterator[Fields]:
    """One for each passage, and one for a claim that has none."""
    for claim in result.summary["results"]:
        found = [passage | {"side": side} for side in _SIDES for passage in claim[side]]
        yield from (claim | passage for passage in found or [{}])


def _claims(result: Result) -> Iterator[Fields]:
    for claim in result.summary["results"]:
        yield claim | {side: len(claim[side]) for side in _SIDES}


class EvidencePresenter(sources.SourcesPresenter):
    command = Command(
        "evidence",
        "Check claims against sources, and cite the passages on both sides.",
        "Documents, folders or tables to search.",
        lists={"claims": "claim"},
    )
    layouts = {
        "rows": own_table(
            ("claim", "verdict", "side", "probability", *sources.PASSAGE_COLUMNS), _findings
        ),
        "claims": own_table(("claim", "verdict", *_SIDES), _claims),
    }

    def describe(self, result: Result) -> Iterator[str]:
        results = result.summary["results"]
        for number, claim in enumerate(results[:_MOST_PRINTED]):
            verdict = claim["verdict"].replace("_", " ").capitalize()
            yield "\n" * bool(number) + f"{verdict}: {one_line(claim['claim'])}"
            for side, sign in zip(_SIDES, ("for    ", "against"), strict=True):
                for passage in claim[side]:
                    yield f"  {sign}  {passage['probability']:>4.0%}  {one_line(passage['text'])}"
                    yield f"{'':17}{one_line(sources.citation(passage))}"
        if len(results) > _MOST_PRINTED:
            counts = Counter(claim["verdict"].replace("_", " ") for claim in results).most_common()
            tally = ", ".join(f"{count:,} {verdict}" for verdict, count in counts)
            yield f"\nThose are the first {_MOST_PRINTED}, and --output has all: {tally}."

    def report(self, questions: Sequence[Result]) -> Iterable[str]:
        results = questions[0].summary["results"]
        return render(
            "evidence.html",
            results=results[:_MOST_REPORTED],
            verdicts=Counter(claim["verdict"] for claim in results),
            **sources.what_was_read(questions),
        )


class Evidence(sources.SourcesAnalysis[Claims]):
    name, options = "evidence", Claims
    rounds = (sources.SPLIT, verifying.ENCODE, verifying.VERIFY, verifying.CONFIRM)
    presenter = EvidencePresenter()
    routes = (
        Route(
            "evidence",
            "What do the sources say for and against each claim?",
            EvidenceRequest,
            EvidenceReply,
            {"one_claim": {"claims": [samples.CLAIM], "sources": samples.SOURCES}},
        ),
    )

    def conclude(self, answers: Answers[Claims]) -> Conclusion:
        results = [claim.model_dump() for claim in verifying.results(answers)]
        return Conclusion({"results": results}, sources.source_rows(answers))
