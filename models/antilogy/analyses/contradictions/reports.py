"""Contradictions in tables, in a report and in a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from antilogy.analyses.findings import (
    PASSAGE_COLUMNS,
    STRUCTURE_COLUMNS,
    FindingsPresenter,
    citation,
    findings_of,
    quoted,
    report_fields,
)
from antilogy.analyses.presenting import Command, Result, own_table
from antilogy.core.records import Fields
from antilogy.formats.percentages import percent
from antilogy.formats.reports import render
from antilogy.formats.terminal import one_line

_KINDS = {"change": "Change", "judgement": "Opposite judgements"}
_LEANS = 0.2
_MOST_STANCES = 50


def _of_both(columns: Sequence[str]) -> list[str]:
    return [f"{side}_{column}" for column in columns for side in "xy"]


def _flat(result: Result) -> Iterator[Fields]:
    for pair in findings_of(result):
        passages = {f"{side}_{key}": value for side in "xy" for key, value in pair[side].items()}
        yield pair | passages | {"differences": _differences(pair) or None}


def _differences(pair: Fields) -> str:
    swaps = ([one_line(found[side]["text"]) for side in "xy"] for found in pair["differences"])
    return "; ".join(
        f"“{old}” → “{new}”" if old and new else f"“{old or new}” {'removed' if old else 'added'}"
        for old, new in swaps
    )


def _title(pair: Fields) -> str:
    return _KINDS.get(pair["kind"], "Contradiction")


def _stances(result: Result) -> list[Fields]:
    """Of the first sources, each with its `side` in a word."""

    def side(stance: float) -> str:
        return "For" if stance > _LEANS else "Against" if stance < -_LEANS else "Mixed or neutral"

    taken = [source for source in result.summary["sources"] if source.get("stance") is not None]
    return [source | {"side": side(source["stance"])} for source in taken[:_MOST_STANCES]]


def _with_unmatched(result: Result) -> list[Fields]:
    return [source for source in result.summary["sources"] if source.get("unmatched")]


class ContradictionsPresenter(FindingsPresenter):
    command = Command(
        "contradictions",
        "Find where documents contradict each other, or what a new version has changed.",
        "Documents, folders, or a table with a document in each row.",
    )
    layouts = {
        "rows": own_table(
            (
                *("probability", *_of_both(PASSAGE_COLUMNS), "kind", "differences"),
                *(*_of_both(STRUCTURE_COLUMNS), "decided_by"),
            ),
            _flat,
        )
    }

    def describe(self, result: Result) -> Iterator[str]:
        for source in (stances := _stances(result)):
            yield f"{source['side']} ({source['stance']:+.2f}): {one_line(str(source['id']))}"
            if source["passage"]:
                yield f"   {quoted(source['passage'])}"
        if not (pairs := findings_of(result)):
            count = sum(source.get("passages", 0) for source in result.summary["sources"])
            yield f"No contradiction was found among the {count:,} passages."
        for rank, pair in enumerate(pairs, 1):
            detail = _differences(pair) or percent(pair["probability"])
            yield "\n" * bool(stances or rank > 1) + f"{rank}. {_title(pair)}: {detail}"
            for passage in (pair["x"], pair["y"]):
                yield f"   {quoted(passage)}"
                yield f"     {one_line(citation(passage))}"
        if omitted := result.summary.get("omitted"):
            yield f"\n{omitted:,} more were found. Raise --top-k to see them."
        for source in _with_unmatched(result):
            yield f"\nOnly in {one_line(str(source['id']))}:"
            yield from (f"   {quoted(passage)}" for passage in source["unmatched"])
            if rest := source["unmatched_count"] - len(source["unmatched"]):
                yield f"   And {rest:,} more. Raise --top-k to see them."

    def report(self, questions: Sequence[Result]) -> Iterable[str]:
        (result,) = questions
        return render(
            "contradictions.html",
            pairs=findings_of(result),
            stances=_stances(result),
            versions=_with_unmatched(result),
            omitted=result.summary.get("omitted"),
            options=result.options,
            title_of=_title,
            **report_fields(result),
        )
