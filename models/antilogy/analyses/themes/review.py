"""The themes after some statements have been recoded, and some themes renamed or merged."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple, Self

from pydantic import Field, StrictInt, model_validator

from antilogy.analyses.statements import (
    STAND_INS,
    StatementCorrection,
    StatementFilter,
    StatementsReview,
)
from antilogy.analyses.themes.wording import QUOTES, shortened, with_name
from antilogy.core.errors import InvalidInputError, NotFoundError
from antilogy.core.records import Fields
from antilogy.core.replies import CAMPS
from antilogy.core.requests import Strict
from antilogy.core.review import MOST_LABELS, Name
from antilogy.core.validation import validated
from antilogy.store.rows import RowSearch, StoredRow
from antilogy.text.own_words import own_words

_NO_THEME = -1


class ThemeCorrection(StatementCorrection):
    themes: list[StrictInt] | None = Field(default=None, max_length=MOST_LABELS)


class ThemeFilter(StatementFilter):
    theme: int | None = Field(default=None, ge=-1, description="Its id, or -1 for rows with none.")


class ThemeEdit(Strict):
    """A field that is left out stays as it is, and null clears one."""

    label: Name | None = None
    merge_into: StrictInt | None = Field(default=None, description="The theme that takes its rows.")

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.model_fields_set:
            raise ValueError("send label or merge_into")
        return self


class _Pattern(NamedTuple):
    """All that the summary needs of a row. Many rows share one, and its JSON names their count."""

    themes: list[int]
    camp: str | None
    is_copy: bool
    is_non_answer: bool


class ThemesReview(StatementsReview):
    """Rows keep the ids that they were given, so that a merge can be undone."""

    correction, row_filter, parts = ThemeCorrection, ThemeFilter, "themes"

    @staticmethod
    def model_fields(result: Fields) -> Fields:
        return {"model_camp": result["camp"], "model_themes": _ids(result)}

    def summary(self) -> Fields:
        summary = super().summary()
        return summary | {"themes": [with_name(theme) for theme in summary["themes"]]}

    def relabelled(self, row: StoredRow, answer: Fields, labels: Fields) -> Fields:
        """A theme that the labels add is raised by the whole text, for certain."""
        if labels.get("excluded"):
            return answer | {"camp": None, "themes": [], "reason": None}
        if "themes" in labels:
            spans = {mention["id"]: mention for mention in row.model["themes"]}
            whole = {"start": 0, "end": len(self.text(row.sent))}
            mentions = [
                spans.get(id, whole) | {"id": id, "probability": 1.0}
                for id in dict.fromkeys(labels["themes"])
            ]
            answer = answer | {"themes": mentions, "reason": None if mentions else answer["reason"]}
        return answer | {"camp": labels.get("camp", answer["camp"])}

    def changes(self, answer: Fields, labels: Fields) -> bool:
        is_recoded = "themes" in labels and {*labels["themes"]} != {*_ids(answer)}
        return is_recoded or labels.get("camp") not in (None, answer["camp"])

    def certainty(self, answer: Fields) -> float:
        """An answer without a theme is as doubtful as can be, since it may hold a new one."""
        probabilities = (mention["probability"] for mention in answer["themes"])
        return float(max(probabilities, default=answer["reason"] is not None))

    def tags(self, answer: Fields) -> list[str]:
        ids = _ids(answer) or [_NO_THEME] * (answer["reason"] is None)
        return [*(f"theme={id}" for id in ids), *(f"{k}={answer[k]}" for k in ("camp", "reason"))]

    def counts(self, row: StoredRow, answer: Fields) -> Mapping[str, int]:
        if row.person and row.person.get("excluded"):
            return {}
        is_copy, is_non_answer = (answer[key] is not None for key in ("duplicate_of", "reason"))
        pattern = _Pattern(sorted(_ids(answer)), answer["camp"], is_copy, is_non_answer)
        return {json.dumps(pattern): 1}

    def revised_summary(self) -> Fields:
        is_edited = self.stored.state.edits or self.pinned or self.barred
        if not (self.stored.counts["relabelled"] or is_edited):
            return {}
        counts = {home: Counter[str | None]() for home in self._homes.values()}
        totals = dict.fromkeys(("unthemed", "non_answers", "duplicates"), 0)
        for pattern, count in self._patterns():
            totals["unthemed"] += count * (not pattern.themes and not pattern.is_non_answer)
            totals["non_answers"] += count * pattern.is_non_answer
            totals["duplicates"] += count * pattern.is_copy
            for home in {self._homes[id] for id in pattern.themes}:
                counts[home].update({"all": count, pattern.camp: count})
                counts[home]["distinct"] += count * (not pattern.is_copy)
        themes = self.model_summary["themes"]
        revised = [self._theme(own, counts[own["id"]]) for own in themes if own["id"] in counts]
        if any(own["label_index"] is not None for own in themes):  # The user's keep their order.
            revised.sort(key=lambda theme: -theme["count"])
        return totals | {"themes": revised}

    def revised_row(self, row: StoredRow, answer: Fields) -> Fields:
        mentions: dict[int, Fields] = {}
        for mention in answer["themes"]:
            mentions.setdefault(home := self._homes[mention["id"]], mention | {"id": home})
        return {"themes": list(mentions.values())}

    def tags_for(self, name: str, value: object) -> list[str]:
        if name != "theme" or value == _NO_THEME:
            return super().tags_for(name, value)
        return [f"theme={id}" for id, home in self._homes.items() if home == value]

    def group_counts(self, tags: Sequence[str]) -> Iterable[str | int]:
        """A non-answer is in its camp, and in no share of a theme."""
        own = {int(tag.removeprefix("theme=")) for tag in tags if tag.startswith("theme=")}
        counts = {*super().group_counts(tags), *(self._homes[id] for id in own - {_NO_THEME})}
        return counts if own else counts - {"size"}

    def group_fields(self, counts: Counter[Any]) -> Fields:
        themes = {id: count for id, count in counts.items() if isinstance(id, int)}
        return super().group_fields(counts) | {"answers": counts["size"], "themes": themes}

    def accepted(self, row: StoredRow, labels: Fields) -> Fields:
        if "camp" in labels and row.model["camp"] is None:
            raise InvalidInputError("This job has no context, and so no camps. Send themes.")
        if not labels.get("themes"):
            return labels
        if not self.text(row.sent):
            raise InvalidInputError("That row is blank, and so can raise no theme.")
        if unknown := {*labels["themes"]} - self._homes.keys():
            raise InvalidInputError(f"themes has {min(unknown)}, which is no theme's id.")
        return labels | {"themes": [own for id in labels["themes"] for own in self._own(row, id)]}

    def edited(self, edits: Fields, id: int, edit: Fields | None) -> Fields:
        if id not in self._homes:
            raise NotFoundError(f"The job has no theme with the id {id}.")
        others = {key: other for key, other in edits.items() if key != str(id)}
        if edit is None:
            return others
        changes = validated(ThemeEdit, edit)
        if changes.merge_into is not None:
            if changes.merge_into not in self._homes:
                raise InvalidInputError(
                    f"merge_into is {changes.merge_into}, which is no theme's id."
                )
            if _home(others, changes.merge_into) == id:
                raise InvalidInputError("merge_into is this theme, or a part of it. Name another.")
        whole = edits.get(str(id), {}) | changes.model_dump(exclude_unset=True)
        kept = {key: value for key, value in whole.items() if value is not None}
        return others | ({str(id): kept} if kept else {})

    @cached_property
    def _homes(self) -> dict[int, int]:
        """The theme that holds each theme's rows now."""
        return {id: _home(self.stored.state.edits, id) for id in _ids(self.model_summary)}

    @cached_property
    def _quoted(self) -> dict[int, Fields]:
        """The present answers of the rows that the model's labels and quotations come from.

        Barred rows are left out.
        """
        themes = self.model_summary["themes"]
        numbers = {quote["index"] for theme in themes for quote in theme["quotes"]}
        numbers |= {theme["label_index"] for theme in themes} - {None}
        rows = self.stored.rows(numbers).values()
        return {row.number: self.shown(row) for row in rows if self.may_quote(row)}

    def _own(self, row: StoredRow, shown: int) -> list[int]:
        """The row's themes that show as this one, so that it stays in them once they separate."""
        for answer in (self.answer(row), self.automatic_answer(row)):
            if ids := [id for id in _ids(answer) if self._homes[id] == shown]:
                return ids
        return [shown]

    def _patterns(self) -> Iterator[tuple[_Pattern, int]]:
        counts = self.stored.counts.items()
        return ((_Pattern(*json.loads(name)), n) for name, n in counts if name.startswith("["))

    def _theme(self, theme: Fields, counts: Counter[str | None]) -> Fields:
        id, themes = theme["id"], self.model_summary["themes"]
        merged = [part for part in themes if part is not theme and self._homes[part["id"]] == id]
        quotes = self._quotes(id, _interleaved([theme, *merged], "quotes"))
        keywords = list(dict.fromkeys(_interleaved([theme, *merged], "keywords")))
        label: Fields = {}
        if theme["label_index"] is not None and not self._is_quotable(theme["label_index"], id):
            label = {"label": f"Theme {id}", "label_index": None}
            for first in quotes[:1]:
                label = {"label": shortened(first["text"]), "label_index": first["index"]}
        return self._named(theme | label) | {
            "count": counts["all"],
            "distinct": max(counts["distinct"], min(1, counts["all"])),
            "camps": theme["camps"] and {camp: counts[camp] for camp in CAMPS},
            "quotes": quotes,
            "keywords": keywords[: max(len(part["keywords"]) for part in (theme, *merged))],
            "merged": [
                {key: named.get(key) for key in ("id", "name", "label", "model_label")}
                for named in map(self._named, merged)
            ],
        }

    def _named(self, theme: Fields) -> Fields:
        if name := self.stored.state.edits.get(str(theme["id"]), {}).get("label"):
            return theme | {
                "name": name,
                "label": name,
                "label_index": None,
                "model_label": theme["label"],
            }
        return with_name(theme)

    def _quotes(self, id: int, quotes: Iterable[Fields]) -> list[Fields]:
        """The pinned rows and those of the model's that are still fit, or else any row that is."""
        kept = {
            quote["index"]: quote | {"camp": self._quoted[quote["index"]]["camp"]}
            for quote in quotes
            if self._is_quotable(quote["index"], id)
        }
        chosen = [
            kept.pop(number, quote) | {"pinned": True}
            for number, row in self.pinned.items()
            for quote in self._mentions(row, id)
        ]
        chosen += list(kept.values())[: max(0, QUOTES - len(chosen))]
        if chosen:
            return chosen
        search = RowSearch([self.tags_for("theme", id)])
        rows = filter(
            self.may_quote, self.stored.page(search, STAND_INS if self.barred else 1, None)
        )
        return [quote for row in islice(rows, 1) for quote in self._mentions(row, id)]

    def _is_quotable(self, number: int, id: int) -> bool:
        return number in self._quoted and id in _ids(self._quoted[number])

    def _mentions(self, row: StoredRow, id: int) -> Iterator[Fields]:
        """The part of the row that raises the theme, if any does, as a quotation."""
        answer = self.shown(row)
        for start, end in ((m["start"], m["end"]) for m in answer["themes"] if m["id"] == id):
            span = {"start": start, "end": end, "text": own_words(self.text(row.sent), start, end)}
            yield {"index": row.number, **span, "camp": answer["camp"], "pinned": False}


def _ids(holder: Fields) -> list[int]:
    """Of the themes of a row, or of a summary."""
    return [theme["id"] for theme in holder["themes"]]


def _home(edits: Fields, id: int) -> int:
    while (into := edits.get(str(id), {}).get("merge_into")) is not None:
        id = into
    return id


def _interleaved(themes: list[Fields], key: str) -> Iterator[Any]:
    return filter(None, chain.from_iterable(zip_longest(*(theme[key] for theme in themes))))
