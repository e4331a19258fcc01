"""What people raised and how often, for a reader who never saw the tool."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from antilogy.analyses.presenting import Command, Layout, Result, own_table
from antilogy.analyses.rounds import AnsweredRow
from antilogy.analyses.statement_reports import StatementsPresenter, group_lines, section_fields
from antilogy.analyses.themes.brief import Brief, Entry
from antilogy.analyses.themes.schema import ThemeSummary
from antilogy.core.records import Fields
from antilogy.core.replies import CAMPS
from antilogy.formats.reports import render
from antilogy.formats.terminal import one_line
from antilogy.text.own_words import own_words

# The report has to stay small enough to send, however many statements there are.
_MOST = {"characters": 240, "groups": 12, "differences": 6, "main": 8}
_ROW_COLUMNS = ("theme", "theme_label", "theme_probability", "theme_text", "themes", "camp")
_REVIEWED = ("model_themes", "model_camp", "review", "decided_by")
_LATER_COLUMNS = ("theme_name", "agrees_with_rows", "opposes_rows", "theme_named_by")
_THEME_COLUMNS = ("theme", "label", "keywords", "count", "distinct")
_QUOTE_COLUMNS = ("quote_1", "quote_2", "quote_3")
_SHARE_COLUMNS = ("share", "audited_share", "audited_low", "audited_high", "parent", "named_by")


def _coded(result: Result) -> Iterator[AnsweredRow]:
    """`theme` is a row's best, and `themes` lists them all. A table's rows count from 1."""
    themes = {theme["id"]: theme for theme in result.summary["themes"]}
    none = dict.fromkeys(_theme_columns(result), 0)
    for row in result.rows():
        mentions, original = row.result.get("themes", ()), row.result.get("duplicate_of")
        ids, points = [mention["id"] for mention in mentions], row.result.get("points", ())
        cells = {
            "themes": _joined(ids),
            "model_themes": _joined(row.result.get("model_themes", ())),
            "review": row.result.get("status"),
            "duplicate_of_row": None if original is None else original + 1,
            "agrees_with_rows": _joined(p["point"] + 1 for p in points if p["agrees"]),
            "opposes_rows": _joined(p["point"] + 1 for p in points if p["agrees"] is False),
        }
        if _is_answer(row.result):
            cells |= none | {f"theme {id}": 1 for id in ids}
        for best in mentions[:1]:
            cells |= {
                "theme": best["id"],
                "theme_name": themes[best["id"]]["name"],
                "theme_named_by": themes[best["id"]].get("named_by"),
                "theme_label": themes[best["id"]]["label"],
                "theme_probability": best["probability"],
                "theme_text": own_words(row.sent, best["start"], best["end"]),
            }
        yield row._replace(result=row.result | cells)


def _joined(numbers: Iterable[int]) -> str | None:
    return "; ".join(map(str, numbers)) or None


def _is_answer(row: Fields) -> bool:
    return not ("error" in row or row["reason"] or row.get("status") == "excluded")


def _theme_columns(result: Result) -> dict[str, str]:
    return {f"theme {theme['id']}": theme["name"] for theme in result.summary["themes"]}


def _themes(result: Result) -> Iterator[Fields]:
    answers = sum(_is_answer(row.result) for row in result.rows())
    for theme in result.summary["themes"]:
        quotes = {f"quote_{n}": quote["text"] for n, quote in enumerate(theme["quotes"], 1)}
        cells = {"theme": theme["id"], "keywords": ", ".join(theme["keywords"])}
        cells |= {f"audited_{key}": share for key, share in (theme.get("estimate") or {}).items()}
        cells["share"] = theme["count"] / max(answers, 1)
        yield theme | (theme["camps"] or {}) | quotes | cells


class ThemesPresenter(StatementsPresenter):
    command = Command(
        "themes",
        "Find what statements are about, or code them against your own themes.",
        "A table with a statement in each row.",
        lists={"themes": "theme"},
    )
    layouts = {
        "rows": Layout(
            (*_ROW_COLUMNS, "reason", "duplicate_of_row", "note", *_REVIEWED, *_LATER_COLUMNS),
            _coded,
            workbook_columns=_theme_columns,
            sheets={
                "Themes": own_table(
                    (
                        "theme",
                        "name",
                        "count",
                        *_SHARE_COLUMNS,
                        *CAMPS,
                        "keywords",
                        *_QUOTE_COLUMNS,
                    ),
                    _themes,
                )
            },
        ),
        "themes": own_table(
            (*_THEME_COLUMNS, *CAMPS, *_QUOTE_COLUMNS, "name", *_SHARE_COLUMNS), _themes
        ),
    }

    def counts(self, answer: Fields) -> Mapping[str | int, int]:
        """An answer adds to each of its themes, by id."""
        if not _is_answer(answer):
            return {}
        return {"size": 1, **{mention["id"]: 1 for mention in answer["themes"]}}

    def group_fields(self, counts: Counter[str | int], summary: Fields) -> Fields:
        raised = [counts[theme["id"]] for theme in summary["themes"]]
        return {"answers": counts["size"], "themes": raised}

    def lines(self, result: Result) -> Iterable[Fields]:
        """As the direct route gives them, which reads no points."""
        return ({k: v for k, v in row.result.items() if k != "points"} for row in result.rows())

    def describe(self, result: Result) -> Iterator[str]:
        return _lines(self.overview(result))

    def report(self, questions: Sequence[Result]) -> Iterator[str]:
        sections = [self._section(result) for result in questions]
        provenance = questions[0].provenance
        return render("themes.html", sections=sections, provenance=provenance, most=_MOST)

    def _section(self, result: Result) -> Fields:
        """The arguments of the template's `section`."""
        brief = Brief(result.summary, is_masked=result.masked)
        tally = self.tally(result, brief.visit)
        entries = brief.entries(tally.total["size"])
        return section_fields(result, tally, brief.quoter, _MOST["groups"]) | {
            "title": result.title and brief.quoter.label(result.title),
            "options": result.options,
            "summary": result.summary,
            "entries": entries,
            "names": dict(_names(entries)),
            "unthemed": brief.unthemed(),
        }


def _names(entries: list[Entry]) -> Iterator[tuple[int, str]]:
    for entry in entries:
        yield entry.theme["id"], entry.name
        yield from _names(entry.parts)


def _lines(overview: Fields) -> Iterator[str]:
    summary = ThemeSummary(**overview)
    for theme in summary.themes:
        yield f"{theme.id:>3}. {one_line(theme.name, 120)}" + " (named by an LLM)" * bool(
            theme.named_by
        )
        gloss = ", ".join(theme.keywords) if theme.label_index is None else f"“{theme.label}”"
        split = ", ".join(f"{theme.camps[camp]:,} {camp}" for camp in CAMPS) if theme.camps else ""
        count = f"{theme.count:,} ({split})" if split else f"{theme.count:,}"
        yield f"     Raised by {count}. {one_line(gloss)}".rstrip()
    yield f"No theme: {summary.unthemed:,}. Non-answers: {summary.non_answers:,}."
    names = {theme.id: theme.name for theme in summary.themes}
    headings = ["answers", *map(str, names)]
    yield from group_lines(overview, headings, lambda g: [g["answers"], *g["themes"]], names)
