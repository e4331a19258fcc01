"""The themes after a reviewer has recoded some statements, and renamed or merged some themes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from antilogy.analyses.review import Fields, Marks, Review, Revision
from antilogy.analyses.themes.wording import QUOTES, shortened
from antilogy.core.errors import InvalidInputError, NotFoundError
from antilogy.core.replies import CAMPS
from antilogy.core.review import Correction, ReviewRow, ThemeEdit

_NO_THEME = -1


class _Pattern(NamedTuple):
    """All that the counts need of a row. Many rows share one."""

    themes: tuple[int, ...]
    camp: str | None
    is_copy: bool
    is_non_answer: bool

    @classmethod
    def of(cls, result: Fields) -> "_Pattern":
        is_copy, is_non_answer = (result[key] is not None for key in ("duplicate_of", "reason"))
        return cls(tuple(sorted(_ids(result))), result["camp"], is_copy, is_non_answer)


class ThemesRevision(Revision):
    """Rows keep the ids that they were given, so that a merge can be undone."""

    def __init__(self, summary: Fields, marks: Marks) -> None:
        super().__init__(summary, marks)
        self._homes = {each["id"]: _home(marks.edits, each["id"]) for each in summary["themes"]}
        """The theme that holds each theme's rows now."""
        if marks.corrected or marks.edits:
            self._recount(summary["themes"])

    def result(self, row: ReviewRow) -> Fields:
        result, mentions = _coded(row), dict[int, Fields]()
        for each in result["themes"]:
            mentions.setdefault(home := self._homes[each["id"]], each | {"id": home})
        return result | {"themes": list(mentions.values())}

    def tags_for(self, name: str, value: object) -> list[str]:
        if name != "theme" or value == _NO_THEME:
            return super().tags_for(name, value)
        return [f"theme={id}" for id, home in self._homes.items() if home == value]

    def _recount(self, themes: list[Fields]) -> None:
        patterns = Counter(
            {_Pattern(tuple(ids), *rest): n for (ids, *rest), n in self.marks.baseline["patterns"]}
        )
        for row in self.marks.corrected.values():
            patterns[_Pattern.of(row.result)] -= 1
            patterns[_Pattern.of(_coded(row))] += not _is_excluded(row)
        counts = {home: Counter[str | None]() for home in self._homes.values()}
        totals = dict.fromkeys(("unthemed", "non_answers", "duplicates"), 0)
        for pattern, count in patterns.items():
            totals["unthemed"] += count * (not pattern.themes and not pattern.is_non_answer)
            totals["non_answers"] += count * pattern.is_non_answer
            totals["duplicates"] += count * pattern.is_copy
            for home in {self._homes[id] for id in pattern.themes}:
                counts[home].update({"all": count, pattern.camp: count})
                counts[home]["distinct"] += count * (not pattern.is_copy)
        revised = [
            self._theme(each, themes, counts[each["id"]]) for each in themes if each["id"] in counts
        ]
        if any(each["label_index"] is not None for each in themes):  # The user's keep their order.
            revised.sort(key=lambda theme: -theme["count"])
        self.summary |= totals | {"themes": revised}

    def _theme(self, theme: Fields, every: list[Fields], counts: Counter[str | None]) -> Fields:
        id = theme["id"]
        merged = [each for each in every if each is not theme and self._homes[each["id"]] == id]
        quotes = list(self._quotes(id, _interleaved([theme, *merged], "quotes")))[:QUOTES]
        keywords = list(dict.fromkeys(_interleaved([theme, *merged], "keywords")))
        label: Fields = {}
        if theme["label_index"] is not None and not self._raises(theme["label_index"], id):
            label = {"label": f"Theme {id}", "label_index": None}
            for first in quotes[:1]:
                label = {"label": shortened(first["text"]), "label_index": first["index"]}
        return self._named(theme | label) | {
            "count": counts["all"],
            "distinct": max(counts["distinct"], min(1, counts["all"])),
            "camps": theme["camps"] and {camp: counts[camp] for camp in CAMPS},
            "quotes": quotes,
            "keywords": keywords[: max(len(each["keywords"]) for each in (theme, *merged))],
            "merged": [
                {key: named.get(key) for key in ("id", "label", "model_label")}
                for named in map(self._named, merged)
            ],
        }

    def _named(self, theme: Fields) -> Fields:
        if name := self.marks.edits.get(str(theme["id"]), {}).get("label"):
            return theme | {"label": name, "label_index": None, "model_label": theme["label"]}
        return theme

    def _raises(self, number: int, id: int) -> bool:
        """Whether a row that the model put in the theme is still there."""
        row = self.marks.corrected.get(number)
        return row is None or id in _ids(self.result(row))

    def _quotes(self, id: int, quotes: Iterable[Fields]) -> Iterator[Fields]:
        """Those that are still in the theme, or else the surest row that is."""
        kept = {each["index"]: each for each in quotes if self._raises(each["index"], id)}
        for number, quote in kept.items():
            row = self.marks.corrected.get(number)
            yield quote | ({"camp": _coded(row)["camp"]} if row else {})
        if not kept and (row := self.marks.surest([self.tags_for("theme", id)])):
            result = self.result(row)
            for start, end in ((m["start"], m["end"]) for m in result["themes"] if m["id"] == id):
                span = {"start": start, "end": end, "text": row.text[start:end]}
                yield {"index": row.number, **span, "camp": result["camp"]}


class ThemesReview(Review):
    labels = ("themes", "camp", "excluded")
    filters = ("theme", "camp", "reason")
    revision = ThemesRevision

    def certainty(self, result: Fields) -> float:
        """An answer without a theme is as doubtful as can be, since it may hold a new one."""
        probabilities = (each["probability"] for each in result["themes"])
        return float(max(probabilities, default=result["reason"] is not None))

    def changes(self, result: Fields, correction: Correction) -> bool:
        is_recoded = correction.themes is not None and {*correction.themes} != {*_ids(result)}
        return is_recoded or correction.camp not in (None, result["camp"])

    def tags(self, row: ReviewRow) -> list[str]:
        result = _coded(row)
        ids = _ids(result) or [_NO_THEME] * (result["reason"] is None)
        return [*(f"theme={id}" for id in ids), *(f"{k}={result[k]}" for k in ("camp", "reason"))]

    def models_own(self, result: Fields) -> Fields:
        return {"model_camp": result["camp"], "model_themes": _ids(result)}

    def baseline(self, rows: Iterable[ReviewRow]) -> Fields:
        return {"patterns": list(Counter(_Pattern.of(row.result) for row in rows).items())}

    def check(self, row: ReviewRow, correction: Correction, summary: Fields) -> None:
        if correction.camp and row.result["camp"] is None:
            raise InvalidInputError("This job has no context, and so no camps. Send themes.")
        if correction.themes and not row.text:
            raise InvalidInputError("That row is blank, and so can raise no theme.")
        if unknown := {*(correction.themes or ())} - {*_ids(summary)}:
            raise InvalidInputError(f"themes has {min(unknown)}, which is no theme's id.")

    def edited(self, summary: Fields, edits: Fields, id: int, edit: ThemeEdit | None) -> Fields:
        if id not in _ids(summary):
            raise NotFoundError(f"The job has no theme with the id {id}.")
        others = {key: each for key, each in edits.items() if key != str(id)}
        if edit is None:
            return others
        if edit.merge_into is not None:
            if edit.merge_into not in _ids(summary):
                raise InvalidInputError(f"merge_into is {edit.merge_into}, which is no theme's id.")
            if _home(others, edit.merge_into) == id:
                raise InvalidInputError("merge_into is this theme, or a part of it. Name another.")
        return others | {str(id): edit.model_dump(exclude_none=True)}


def _ids(holder: Fields) -> list[int]:
    """Of the themes of a row, or of a summary."""
    return [each["id"] for each in holder["themes"]]


def _home(edits: Fields, id: int) -> int:
    while (into := edits.get(str(id), {}).get("merge_into")) is not None:
        id = into
    return id


def _interleaved(themes: list[Fields], key: str) -> Iterator[Any]:
    return filter(None, chain.from_iterable(zip_longest(*(each[key] for each in themes))))


def _is_excluded(row: ReviewRow) -> bool:
    return bool(row.correction and row.correction.excluded)


def _coded(row: ReviewRow) -> Fields:
    """As corrected. A theme that the reviewer added is raised by the whole text, for certain."""
    result, correction = row.result, row.correction
    if correction is None:
        return result
    if correction.excluded:
        return result | {"camp": None, "themes": [], "reason": None}
    if correction.themes is not None:
        own = {each["id"]: each for each in result["themes"]}
        whole = {"start": 0, "end": len(row.text)}
        mentions = [
            own.get(id, whole) | {"id": id, "probability": 1.0}
            for id in dict.fromkeys(correction.themes)
        ]
        result = result | {"themes": mentions, "reason": None if mentions else result["reason"]}
    return result | {"camp": correction.camp or result["camp"]}
