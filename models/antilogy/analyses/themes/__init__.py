"""What a set of statements is about, with or without a proposal."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Self

from pydantic import Field, StrictInt, model_validator

from antilogy.analyses import samples
from antilogy.analyses.analysis import (
    Answered,
    Answers,
    Command,
    Fields,
    Finished,
    Layout,
    Round,
    Route,
    own_table,
)
from antilogy.analyses.polarization import OfStatements, place
from antilogy.analyses.themes import finding, remarks, reports, rivals
from antilogy.analyses.themes.review import ThemesReview
from antilogy.analyses.vectors import encoding
from antilogy.core.limits import Limit
from antilogy.core.replies import CAMPS, Mention, ThemesReply
from antilogy.core.requests import Request, Text, Texts

_ROW_COLUMNS = ("theme", "theme_label", "theme_probability", "theme_text", "themes", "camp")
_THEME_COLUMNS = ("theme", "label", "keywords", "count", "distinct")
_QUOTE_COLUMNS = ("quote_1", "quote_2", "quote_3")
_REVIEWED = ("model_themes", "model_camp", "review")
_Themes = Annotated[list[Text], Field(min_length=1, fail_fast=True), Limit("themes", "max_themes")]


class Theming(Request):
    context: Text | None = Field(
        default=None, description="The proposal, if there is one. Themes are then split by camp."
    )
    count: Annotated[StrictInt, Field(ge=1, le=200)] | None = Field(
        default=None, description="How many themes to find. Default: as many as there seem to be."
    )
    themes: _Themes | None = Field(default=None, description="Your own, to code against.")

    @model_validator(mode="after")
    def _count_or_themes(self) -> Self:
        if self.count is not None and self.themes is not None:
            raise ValueError("send count or themes, and not both")
        return self


class ThemesRequest(Theming):
    statements: Texts


def _coded(finished: Finished) -> Iterator[Answered]:
    """`theme` is a row's best, and `themes` lists them all. A table's rows count from 1."""
    labels = {theme["id"]: theme["label"] for theme in finished.summary["themes"]}
    for each in finished.rows():
        mentions, original = each.result.get("themes", ()), each.result.get("duplicate_of")
        ids = [mention["id"] for mention in mentions]
        cells = {
            "themes": "; ".join(map(str, ids)) or None,
            "model_themes": "; ".join(map(str, each.result.get("model_themes", ids))) or None,
            "model_camp": each.result.get("model_camp", each.result.get("camp")),
            "review": each.result.get("status"),
            "duplicate_of_row": None if original is None else original + 1,
        }
        for best in mentions[:1]:
            cells |= {
                "theme": best["id"],
                "theme_label": labels[best["id"]],
                "theme_probability": best["probability"],
                "theme_text": each.row[best["start"] : best["end"]],
            }
        yield each._replace(result=each.result | cells)


def _themes(finished: Finished) -> Iterator[Fields]:
    for theme in finished.summary["themes"]:
        quotes = {f"quote_{n}": each["text"] for n, each in enumerate(theme["quotes"], 1)}
        words = {"theme": theme["id"], "keywords": ", ".join(theme["keywords"])}
        yield theme | (theme["camps"] or {}) | quotes | words


class Themes(OfStatements):
    name, options, rows_setting = "themes", Theming, "max_job_theme_statements"
    routes = (
        Route(
            "themes",
            "What are the statements about, and how many raise each theme?",
            ThemesRequest,
            ThemesReply,
            {
                "comments": {"statements": samples.COMMENTS},
                "your_own_themes": {"statements": samples.COMMENTS, "themes": ["Buses", "Parks"]},
            },
        ),
    )
    command = Command(
        "themes",
        "Find what statements are about, or code them against your own themes.",
        "A table with a statement in each row.",
        prints=None,
        lists={"themes": "theme"},
    )
    layouts = {
        "rows": Layout((*_ROW_COLUMNS, "reason", "duplicate_of_row", "note", *_REVIEWED), _coded),
        "themes": own_table((*_THEME_COLUMNS, *CAMPS, *_QUOTE_COLUMNS), _themes),
    }
    rounds = (
        Round(remarks.cut),
        encoding(remarks.texts),
        Round(place, remarks.given_themes),
        Round(rivals.decide, finding.close_calls),
    )
    private = ("codings", "originals")
    review = ThemesReview()

    def summarise(self, answers: Answers) -> Fields:
        summary = finding.summarise(answers)
        wanted, found = answers.options.count or 1, len(summary["themes"])
        warning = f"The statements are too few or too alike for more than {found:,} themes."
        if not found:
            warning = (
                "No theme was found. The statements are too few, or have too little in common."
            )
        return summary | {"warnings": [warning] * (found < wanted)}

    def row_results(self, answers: Answers, summary: Fields) -> Iterator[Fields]:
        originals, codings = dict(summary["originals"]), iter(summary["codings"])
        for number, _, _, result in answers.of_round(0):
            if "error" in result:
                yield result
                continue
            coding = next(codings)
            yield {
                "camp": result["camp"],
                "themes": [dict(zip(Mention.model_fields, m, strict=True)) for m in coding or ()],
                "reason": "no_answer" if coding is None else None,
                "duplicate_of": originals.get(number),
            } | {key: result[key] for key in result.keys() & {"warnings"}}

    def overview(self, finished: Finished) -> Fields:
        if finished.group_by is None:
            return finished.summary
        ids = [theme["id"] for theme in finished.summary["themes"]]
        groups = {
            name: {"answers": each.answers, "themes": [each.themes[id] for id in ids]}
            for name, each in (reports.tally(finished).groups if finished.group_by else {}).items()
        }
        return finished.summary | {"groups": groups}

    def describe(self, finished: Finished) -> Iterable[str]:
        return reports.lines(self.overview(finished), finished.group_by)

    def report(self, questions: Sequence[Finished]) -> Iterable[str]:
        return reports.page(questions)
