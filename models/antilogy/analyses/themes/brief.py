"""Gathers what the report says of each theme: its size, its points and its quotations."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from antilogy.analyses.quoting import KEYWORD_USES, Quoter, keyword_in
from antilogy.analyses.rounds import AnsweredRow
from antilogy.analyses.themes import wording
from antilogy.core.records import Fields
from antilogy.text.own_words import own_words

_POINTS, _FEWEST = 3, 2


class Quotation(NamedTuple):
    number: int
    text: str
    camp: str | None = None


class Side(NamedTuple):
    quotation: Quotation
    comments: int
    is_estimate: bool
    """Whether only a sample of the theme was read."""


@dataclass
class Entry:
    """One theme, with its words masked."""

    theme: Fields
    name: str
    share: float
    """The audited one, where there is any."""
    points: list[list[Side]]
    """The commonest first. A point has two sides if it is disputed, and the larger is first."""
    description: str = ""
    pinned: list[Quotation] = field(default_factory=list)
    typical: list[Quotation] = field(default_factory=list)
    parts: list["Entry"] = field(default_factory=list)

    @property
    def quotations(self) -> list[Quotation]:
        """Those that follow its points. Typical ones stand in where it has none."""
        shown = {side.quotation.number for sides in self.points for side in sides}
        further = self.pinned if self.points else self.pinned + self.typical
        return [quotation for quotation in further if quotation.number not in shown]


@dataclass
class _Readings:
    """Of the statements that the model put in one theme, and that are still in it."""

    rows: dict[int, tuple[AnsweredRow, Fields]] = field(default_factory=dict)
    unread: Counter[int] = field(default_factory=Counter)
    """The others, by the statement that they repeat, or else under -1."""

    def sides(self) -> Iterator[tuple[int, int, bool, list[tuple[AnsweredRow, Fields]]]]:
        """Each side's point, its count, whether that is an estimate, and its rows, best first."""
        unread = sum(n for original, n in self.unread.items() if original not in self.rows)
        sides = defaultdict(list)
        for row, reading in sorted(self.rows.values(), key=lambda own: -own[1]["merit"]):
            if reading["agrees"] is not None:
                sides[reading["point"], reading["agrees"]].append((row, reading))
        for (point, _), rows in sides.items():
            copies = sum(self.unread[row.number] for row, _ in rows)
            if len(rows) + copies >= _FEWEST:
                count = copies + round(len(rows) * (1 + unread / len(self.rows)))
                yield point, count, unread > 0, rows


class Brief:
    """It visits every row, and holds only the few that its words come from."""

    def __init__(self, summary: Fields, *, is_masked: bool) -> None:
        self.quoter = Quoter(is_masked)
        self._themes = {theme["id"]: theme for theme in summary["themes"]}
        self._homes = {
            part["id"]: theme["id"]
            for theme in summary["themes"]
            for part in (theme, *theme.get("merged", ()))
        }
        self._quoted = {quote["index"] for theme in summary["themes"] for quote in theme["quotes"]}
        self._readings = defaultdict[int, _Readings](_Readings)
        self._uses = defaultdict[str, list[int]](list)
        self._unthemed: list[int] = []
        self._barred: set[int] = set()

    def visit(self, row: AnsweredRow) -> None:
        ids = [mention["id"] for mention in row.result["themes"]]
        keywords = {
            keyword
            for id in ids
            for keyword in wording.keywords_in_name(self._themes[id])
            if len(self._uses[keyword]) < KEYWORD_USES and keyword_in(row.sent, keyword)
        }
        for keyword in keywords:
            self._uses[keyword].append(row.number)
        if is_pinned := row.result.get("quote") and not ids:
            self._unthemed.append(row.number)
        if keywords or is_pinned or row.number in self._quoted or "points" in row.result:
            self.quoter.add(row)
        self._count(row, ids)

    def entries(self, total: int) -> list[Entry]:
        """The themes of the top level, the largest first. `total` counts the answers."""
        entries = {id: self._entry(theme, total) for id, theme in self._themes.items()}
        top: list[Entry] = []
        for entry in sorted(entries.values(), key=lambda entry: -entry.theme["count"]):
            parent = entries.get(entry.theme.get("parent"))
            (parent.parts if parent else top).append(entry)
        return top

    def unthemed(self) -> list[Quotation]:
        """The pinned rows that raise no theme."""
        return [Quotation(number, self.quoter.quotation(number)) for number in self._unthemed]

    def _count(self, row: AnsweredRow, ids: list[int]) -> None:
        original = row.result["duplicate_of"]
        if row.result.get("quote") is False:
            self._barred.add(row.number if original is None else original)
        readings = {reading["theme"]: reading for reading in row.result.get("points", ())}
        for id in row.result["model_themes"]:
            if self._homes.get(id) not in ids:
                continue
            if id in readings:
                self._readings[id].rows[row.number] = row, readings[id]
            else:
                self._readings[id].unread[-1 if original is None else original] += 1

    def _entry(self, theme: Fields, total: int) -> Entry:
        audited = theme.get("estimate")
        share = audited["share"] if audited else theme["count"] / max(total, 1)
        entry = Entry(theme, self._name(theme), share, self._points(theme["id"]))
        entry.description = self._words(theme, theme.get("description") or "")
        for quote in theme["quotes"]:
            text = self.quoter.quotation(quote["index"], quote["text"])
            own = entry.pinned if quote.get("pinned") else entry.typical
            own.append(Quotation(quote["index"], text, quote["camp"]))
        return entry

    def _name(self, theme: Fields) -> str:
        if not wording.keywords_in_name(theme):
            return self._words(theme, theme["name"])
        return wording.safe_name(theme, lambda word: self.quoter.may_show(word, self._uses[word]))

    def _words(self, theme: Fields, text: str) -> str:
        """A name in the user's own words is mostly a place. In a model's, it may be a person."""
        is_users = theme["label_index"] is None and not theme.get("named_by")
        return self.quoter.label(text) if is_users else self.quoter.quotation(-1, text)

    def _points(self, id: int) -> list[list[Side]]:
        points = defaultdict[tuple[int, int], list[Side]](list)
        for own, readings in self._readings.items():
            for point, count, is_estimate, rows in readings.sides() if self._is_in(own, id) else ():
                if quotation := self._quotation(rows):
                    points[own, point].append(Side(quotation, count, is_estimate))
        ranked = sorted(points.values(), key=lambda sides: -sum(side.comments for side in sides))
        return [sorted(sides, key=lambda side: -side.comments) for sides in ranked[:_POINTS]]

    def _is_in(self, own: int, id: int) -> bool:
        """Whether a theme of the model's shows as this one, or as a part of it."""
        home: int = self._homes[own]
        while home != id and self._themes[home].get("parent") in self._themes:
            home = self._themes[home]["parent"]
        return home == id

    def _quotation(self, rows: list[tuple[AnsweredRow, Fields]]) -> Quotation | None:
        """A pinned row comes first, and a barred one never."""
        for row, reading in sorted(rows, key=lambda own: not own[0].result.get("quote")):
            if row.result.get("quote") or row.number not in self._barred:
                words = own_words(row.sent, reading["start"], reading["end"])
                return Quotation(row.number, self.quoter.quotation(row.number, words))
        return None
