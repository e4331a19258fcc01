"""What people raised and how often, for a reader who never saw the tool."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from antilogy.analyses.presenting import Command, Layout, Result, own_table
from antilogy.analyses.quoting import Quoter, keyword_in
from antilogy.analyses.rounds import AnsweredRow
from antilogy.analyses.statement_reports import StatementsPresenter, section_fields
from antilogy.analyses.themes.schema import ThemeSummary
from antilogy.core.records import Fields
from antilogy.core.replies import CAMPS
from antilogy.formats.reports import render
from antilogy.formats.terminal import aligned, one_line
from antilogy.text.own_words import own_words

# The report has to stay small enough to send, however many statements there are.
_MOST = {"characters": 400, "groups": 12}
_KEYWORD_USES = 7
_ROW_COLUMNS = ("theme", "theme_label", "theme_probability", "theme_text", "themes", "camp")
_THEME_COLUMNS = ("theme", "label", "keywords", "count", "distinct")
_QUOTE_COLUMNS = ("quote_1", "quote_2", "quote_3")
_REVIEWED = ("model_themes", "model_camp", "review", "decided_by")


def _coded(result: Result) -> Iterator[AnsweredRow]:
    """`theme` is a row's best, and `themes` lists them all. A table's rows count from 1."""
    labels = {theme["id"]: theme["label"] for theme in result.summary["themes"]}
    for row in result.rows():
        mentions, original = row.result.get("themes", ()), row.result.get("duplicate_of")
        ids = [mention["id"] for mention in mentions]
        cells = {
            "themes": "; ".join(map(str, ids)) or None,
            "model_themes": "; ".join(map(str, row.result.get("model_themes", ()))) or None,
            "review": row.result.get("status"),
            "duplicate_of_row": None if original is None else original + 1,
        }
        for best in mentions[:1]:
            cells |= {
                "theme": best["id"],
                "theme_label": labels[best["id"]],
                "theme_probability": best["probability"],
                "theme_text": own_words(row.sent, best["start"], best["end"]),
            }
        yield row._replace(result=row.result | cells)


def _themes(result: Result) -> Iterator[Fields]:
    for theme in result.summary["themes"]:
        quotes = {f"quote_{n}": quote["text"] for n, quote in enumerate(theme["quotes"], 1)}
        words = {"theme": theme["id"], "keywords": ", ".join(theme["keywords"])}
        yield theme | (theme["camps"] or {}) | quotes | words


class ThemesPresenter(StatementsPresenter):
    command = Command(
        "themes",
        "Find what statements are about, or code them against your own themes.",
        "A table with a statement in each row.",
        lists={"themes": "theme"},
    )
    layouts = {
        "rows": Layout((*_ROW_COLUMNS, "reason", "duplicate_of_row", "note", *_REVIEWED), _coded),
        "themes": own_table((*_THEME_COLUMNS, *CAMPS, *_QUOTE_COLUMNS), _themes),
    }

    def counts(self, answer: Fields) -> Mapping[str | int, int]:
        """An answer adds to each of its themes, by id."""
        if answer["reason"] or answer.get("status") == "excluded":
            return {}
        return {"size": 1, **{mention["id"]: 1 for mention in answer["themes"]}}

    def group_fields(self, counts: Counter[str | int], summary: Fields) -> Fields:
        raised = [counts[theme["id"]] for theme in summary["themes"]]
        return {"answers": counts["size"], "themes": raised}

    def describe(self, result: Result) -> Iterator[str]:
        return _lines(self.overview(result), result.group_by)

    def report(self, questions: Sequence[Result]) -> Iterator[str]:
        sections, provenance = (
            [self._section(result) for result in questions],
            questions[0].provenance,
        )
        return render("themes.html", sections=sections, provenance=provenance, most=_MOST)

    def _section(self, result: Result) -> Fields:
        """The arguments of the template's `section`."""
        summary = ThemeSummary(**result.summary)
        excerpts = _Excerpts(summary, is_masked=result.masked)
        tally, quoter = self.tally(result, excerpts.visit), excerpts.quoter
        excerpts.mask()
        return section_fields(result, tally, quoter, _MOST["groups"]) | {
            "options": result.options,
            "summary": summary,
            "unthemed": {number: quoter.quotation(number) for number in excerpts.unthemed},
        }


class _Excerpts:
    """Gathers the rows that a report's words come from, and then masks those words."""

    def __init__(self, summary: ThemeSummary, *, is_masked: bool) -> None:
        self.quoter = Quoter(is_masked)
        self.unthemed: list[int] = []
        """The pinned rows that raise no theme."""
        self._themes = {theme.id: theme for theme in summary.themes}
        self._quoted = {quote.index for theme in summary.themes for quote in theme.quotes}
        self._quoted |= {t.label_index for t in summary.themes if t.label_index is not None}
        self._uses: dict[str, list[int]] = defaultdict(list)

    def visit(self, row: AnsweredRow) -> None:
        themes = [self._themes[mention["id"]] for mention in row.result["themes"]]
        keywords = {
            keyword
            for theme in themes
            for keyword in theme.keywords
            if len(self._uses[keyword]) < _KEYWORD_USES and keyword_in(row.sent, keyword)
        }
        for keyword in keywords:
            self._uses[keyword].append(row.number)
        if is_pinned := row.result.get("quote") and not themes:
            self.unthemed.append(row.number)
        if keywords or is_pinned or row.number in self._quoted:
            self.quoter.add(row)

    def mask(self) -> None:
        quoter = self.quoter
        for theme in self._themes.values():
            theme.keywords = [k for k in theme.keywords if quoter.may_show(k, self._uses[k])]
            if theme.label_index is None:
                theme.label = quoter.label(theme.label)
            else:
                theme.label = quoter.quotation(theme.label_index, theme.label)
            for quote in theme.quotes:
                quote.text = quoter.quotation(quote.index, quote.text)


def _lines(overview: Fields, group_by: str | None) -> Iterator[str]:
    summary = ThemeSummary(**overview)
    for theme in summary.themes:
        name, gloss = theme.label, ", ".join(theme.keywords)
        if theme.label_index is not None and gloss:
            name, gloss = gloss, f"“{name}”"
        yield f"{theme.id:>3}. {one_line(name, 120)}"
        split = ", ".join(f"{theme.camps[camp]:,} {camp}" for camp in CAMPS) if theme.camps else ""
        count = f"{theme.count:,} ({split})" if split else f"{theme.count:,}"
        yield f"     Raised by {count}. {one_line(gloss)}".rstrip()
    yield f"No theme: {summary.unthemed:,}. Non-answers: {summary.non_answers:,}."
    if groups := overview.get("groups"):
        yield ""
        rows = (
            [one_line(name, 40), group["answers"], *group["themes"]]
            for name, group in groups.items()
        )
        yield from aligned([group_by or "", "answers", *(str(t.id) for t in summary.themes)], rows)
