"""What evidence and contradictions share in showing and reviewing their findings."""

from collections.abc import Iterable, Iterator, Mapping

from pydantic import BaseModel, Field, StrictBool

from antilogy.analyses.presenting import Presenter, Result
from antilogy.analyses.review import Review
from antilogy.analyses.rounds import AnsweredRow
from antilogy.core.records import Fields
from antilogy.core.review import Correction
from antilogy.core.text import storable
from antilogy.formats.terminal import one_line
from antilogy.store.rows import StoredRow

PASSAGE_COLUMNS = ("text", "source", "page", "start", "end", "before", "after")
STRUCTURE_COLUMNS = ("section", "lead_in")


def finding_rows(findings: Iterable[tuple[str, BaseModel]]) -> Iterator[AnsweredRow]:
    """From each finding, with the text by which a reviewer can search for it."""
    for number, (text, finding) in enumerate(findings):
        yield AnsweredRow(number, text, None, finding.model_dump() | {"index": number})


class FindingCorrection(Correction):
    excluded: StrictBool = Field(default=False, description="Leave the row out of the result.")


class FindingsReview(Review):
    correction = FindingCorrection

    def relabelled(self, row: StoredRow, answer: Fields, labels: Fields) -> Fields:
        return answer

    def revised_summary(self) -> Fields:
        return {"results": _standing(map(self.shown, self.stored.all_rows()))}


class FindingsPresenter(Presenter):
    def overview(self, result: Result) -> Fields:
        return result.summary | {"results": findings_of(result)}

    def lists(self, result: Result) -> Mapping[str, Iterable[object]]:
        return {"errors": (source for source in self.lines(result) if "error" in source)}

    def lines(self, result: Result) -> Iterable[Fields]:
        return list(result.summary["sources"])


def findings_of(result: Result) -> list[Fields]:
    return _standing(row.result for row in result.rows())


def _standing(findings: Iterable[Fields]) -> list[Fields]:
    return [finding for finding in findings if finding.get("status") != "excluded"]


def citation(passage: Fields) -> str:
    """Without offsets, since no editor shows them."""
    places = [passage["page"] and f"page {passage['page']}", passage["section"]]
    return ", ".join([str(passage["source"]), *filter(None, places)])


def quoted(passage: Fields) -> str:
    """On one line of a terminal."""
    return one_line(" ".join(filter(None, [passage["lead_in"], passage["text"]])))


def report_fields(result: Result) -> Fields:
    """What the two reports' templates both take."""
    sources = result.summary["sources"]
    return {
        "sources": [storable(str(source["id"])) for source in sources if "error" not in source],
        "passages": sum(source.get("passages", 0) for source in sources),
        "failed": sum("error" in source for source in sources),
        "review": result.summary.get("review", {}),
        "provenance": result.provenance,
        "reply": {"model": result.model, "warnings": result.summary["warnings"]},
        "citation": citation,
    }
