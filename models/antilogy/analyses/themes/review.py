"""The themes after some statements have been recoded, and the codebook edited."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from pydantic import Field, StrictInt

from antilogy.analyses.statements import (
    STAND_INS,
    StatementCorrection,
    StatementFilter,
    StatementsReview,
)
from antilogy.analyses.themes.classes import ThemeClasses, tagged_ids
from antilogy.analyses.themes.estimates import Reading, estimates
from antilogy.analyses.themes.tree import ThemeTree, nested
from antilogy.analyses.themes.wording import QUOTES, shortened, with_name
from antilogy.core.errors import InvalidInputError, NotFoundError
from antilogy.core.records import Fields
from antilogy.core.replies import CAMPS
from antilogy.core.review import LAYERS, MOST_LABELS, Layer, Status
from antilogy.store.rows import RowSearch, StoredRow
from antilogy.text.own_words import own_words

_NO_THEME = -1
_READ = "read "
"""It starts the name of a count of rows that share one `Reading`."""


class ThemeCorrection(StatementCorrection):
    themes: list[StrictInt] | None = Field(default=None, max_length=MOST_LABELS)


class ThemeFilter(StatementFilter):
    theme: int | None = Field(default=None, ge=-1, description="Its id, or -1 for rows with none.")


class _Pattern(NamedTuple):
    """All that the summary needs of a row. Many rows share one, and its JSON names their count."""

    themes: Sequence[int]
    camp: str | None
    is_copy: bool
    is_non_answer: bool


class ThemesReview(StatementsReview):
    """A row's answer has the ids that it was given. Its `tree` says how those are shown."""

    correction, row_filter, audits = ThemeCorrection, ThemeFilter, True

    @cached_property
    def tree(self) -> ThemeTree:
        return self.tree_with(self.stored.state.edits)

    def tree_with(self, edits: Fields) -> ThemeTree:
        return ThemeTree(self.model_summary["themes"], edits)

    def classes(self) -> ThemeClasses:
        return ThemeClasses(self.tree)

    @staticmethod
    def model_fields(result: Fields) -> Fields:
        return {"model_camp": result["camp"], "model_themes": _ids(result)}

    def summary(self) -> Fields:
        summary = super().summary()
        return summary | {"themes": [with_name(theme) for theme in summary["themes"]]}

    def answer(self, row: StoredRow, layers: Iterable[Layer] = LAYERS) -> Fields:
        return super().answer(self._divided(row), layers)

    def status(self, row: StoredRow) -> Status:
        if row.subthemes and row.person:
            row = row._replace(person=self._unedited.divided(row, row.person))
        return super().status(row)

    def relabelled(self, row: StoredRow, answer: Fields, labels: Fields) -> Fields:
        """A theme that the labels add is raised by the whole text. A person's is certain."""
        if labels.get("excluded"):
            return answer | {"camp": None, "themes": [], "reason": None}
        if "themes" in labels:
            spans = {mention["id"]: mention for mention in row.model["themes"]}
            whole = {"start": 0, "end": len(self.text(row.sent))}
            chances = dict(zip(labels["themes"], labels.get("probabilities", ()), strict=False))
            mentions = [
                spans.get(id, whole) | {"id": id, "probability": chances.get(id, 1.0)}
                for id in dict.fromkeys(labels["themes"])
            ]
            reason = None if mentions else row.model["reason"]
            answer = answer | {"themes": mentions, "reason": reason}
        return answer | {"camp": labels.get("camp", answer["camp"])}

    def changes(self, answer: Fields, labels: Fields) -> bool:
        is_recoded = "themes" in labels and {*labels["themes"]} != {*_ids(answer)}
        return is_recoded or labels.get("camp") not in (None, answer["camp"])

    def agrees(self, row: StoredRow, layers: Iterable[Layer] = LAYERS[:-1]) -> bool:
        """On the themes as they are shown now, less any that its auditor could not choose."""
        answer, label = self.answer(row, layers), row.audit_label or {}
        own, theirs = map(self.tree.shown, (_ids(answer), label.get("themes", _ids(answer))))
        known = self.tree.known_to(label)
        is_same_camp = label.get("camp", answer["camp"]) == answer["camp"]
        return is_same_camp and all(id >= known for id in own ^ theirs)

    def certainty(self, answer: Fields) -> float:
        """An answer without a theme is as doubtful as can be, since it may hold a new one."""
        probabilities = (mention["probability"] for mention in answer["themes"])
        return float(max(probabilities, default=answer["reason"] is not None))

    def tags(self, answer: Fields) -> list[str]:
        themes = [f"theme={id}" for id in _ids(answer)]
        return [*themes, f"camp={answer['camp']}", f"reason={answer['reason']}"]

    def counts(self, row: StoredRow, answer: Fields) -> Mapping[str, int]:
        counts, person = {"worded": int(bool(self.text(row.sent)))}, row.person or {}
        if counts["worded"] and ("themes" in person or "excluded" in person):
            own = None if "excluded" in person else sorted(_ids(answer))
            automatic = sorted(_ids(self.automatic_answer(row)))
            counts[_READ + json.dumps(Reading(own, self._unedited.known_to(person), automatic))] = 1
        if "excluded" not in person:
            is_copy, is_non_answer = (answer[key] is not None for key in ("duplicate_of", "reason"))
            pattern = _Pattern(tuple(sorted(_ids(answer))), answer["camp"], is_copy, is_non_answer)
            counts[_name_of(pattern)] = 1
        return counts

    def revised_summary(self) -> Fields:
        is_edited = (
            self.tree.edits
            or self._second_readers_names
            or self.pinned
            or self.barred
            or self.audited
        )
        if not (self.stored.counts["relabelled"] or is_edited):
            return {}
        counts = {id: Counter[str | None]() for id in self.tree.parents}
        totals = dict.fromkeys(("unthemed", "non_answers", "duplicates"), 0)
        for pattern, count in self._patterns():
            shown = self.tree.shown(pattern.themes)
            totals["unthemed"] += count * (not shown and not pattern.is_non_answer)
            totals["non_answers"] += count * pattern.is_non_answer
            totals["duplicates"] += count * pattern.is_copy
            for id in shown:
                counts[id].update({"all": count, pattern.camp: count})
                counts[id]["distinct"] += count * (not pattern.is_copy)
        estimated = self._estimates(Counter({id: own["all"] for id, own in counts.items()}))
        revised = [self._theme(id, own) | estimated.get(id, {}) for id, own in counts.items()]
        if any(own["label_index"] is not None for own in self.model_summary["themes"]):
            revised.sort(key=lambda theme: -theme["count"])  # The user's keep their order.
        return totals | {"themes": nested(revised)}

    def shown_theme(self, id: int) -> Fields:
        """As the summary has it."""
        if id not in self.tree.parents:
            raise NotFoundError(f"The job has no theme with the id {id}.")
        return next(dict(theme) for theme in self._themes if theme["id"] == id)

    def revised_row(self, row: StoredRow, answer: Fields) -> Fields:
        return {"themes": self.tree.shown_mentions(answer["themes"])}

    def search(self, filters: Fields) -> RowSearch:
        if filters.get("theme") != _NO_THEME:
            return super().search(filters)
        others = super().search({name: filters[name] for name in filters.keys() - {"theme"}})
        without = [f"theme={id}" for id in self.tree.homes]
        return others._replace(tags=[*others.tags, ["reason=None"]], without=without)

    def tags_for(self, name: str, value: object) -> list[str]:
        if name != "theme" or not isinstance(value, int):
            return super().tags_for(name, value)
        return [f"theme={id}" for id in self.tree.under(value)]

    def group_counts(self, tags: Sequence[str]) -> Iterable[str | int]:
        """A non-answer is in its camp, and in no share of a theme."""
        counts = {*super().group_counts(tags), *self.tree.shown(tagged_ids(tags))}
        return counts if "reason=None" in tags else counts - {"size"}

    def group_fields(self, counts: Counter[Any]) -> Fields:
        themes = {id: count for id, count in counts.items() if isinstance(id, int)}
        return super().group_fields(counts) | {"answers": counts["size"], "themes": themes}

    def accepted(self, row: StoredRow, labels: Fields) -> Fields:
        if "camp" in labels and row.model["camp"] is None:
            raise InvalidInputError("This job has no context, and so no camps. Send themes.")
        if "themes" not in labels:
            return labels
        if labels["themes"] and not self.text(row.sent):
            raise InvalidInputError("That row is blank, and so can raise no theme.")
        if unknown := {*labels["themes"]} - self.tree.themes.keys():
            raise InvalidInputError(f"themes has {min(unknown)}, which is no theme's id.")
        shown = {self.tree.homes[id]: id for id in labels["themes"] if id in self.tree.homes}
        named = (shown[home] for home in self.tree.narrowest(shown))
        return labels | self.tree.label(own for id in named for own in self._own(row, id))

    @cached_property
    def _unedited(self) -> ThemeTree:
        """For what is stored of a row, which must not depend on the edits."""
        return self.tree_with({})

    @cached_property
    def _themes(self) -> list[Fields]:
        return list(self.summary()["themes"])

    @property
    def _second_readers_names(self) -> Fields:
        names: Fields = (self.stored.state.second_reading or {}).get("names", {})
        return names

    @cached_property
    def _has_camps(self) -> bool:
        of_model = any(theme["camps"] for theme in self.model_summary["themes"])
        return of_model or any(pattern.camp for pattern, _ in self._patterns())

    def _divided(self, row: StoredRow) -> StoredRow:
        """With every layer's themes as the splits have divided them."""
        if (mentions := self._unedited.model_mentions(row)) is row.model["themes"]:
            return row
        held = (layer for layer in LAYERS if getattr(row, layer))
        layers: Fields = {layer: self._unedited.divided(row, getattr(row, layer)) for layer in held}
        return row._replace(model=row.model | {"themes": mentions}, **layers)

    def _estimates(self, counts: Counter[int]) -> dict[int, Fields]:
        if not self.audited:
            return {}
        readings = (
            (Reading(*json.loads(name.removeprefix(_READ))), count)
            for name, count in self.stored.counts.items()
            if name.startswith(_READ)
        )
        sample = [
            Reading(
                label.get("themes"), self.tree.known_to(label), _ids(self.automatic_answer(row))
            )
            for row in self.audited
            if "themes" in (label := row.audit_label or {}) or "excluded" in label
        ]
        found = estimates(self.tree, sample, readings, counts, self.stored.counts["worded"])
        return {id: {"estimate": estimate._asdict()} for id, estimate in found.items()}

    @cached_property
    def _quoted(self) -> dict[int, Fields]:
        """The present answers of the rows that the model's labels and quotations come from.

        Barred rows are left out.
        """
        themes = self.tree.themes.values()
        numbers = {quote["index"] for theme in themes for quote in theme["quotes"]}
        numbers |= {theme["label_index"] for theme in themes} - {None}
        rows = self.stored.rows(numbers).values()
        return {row.number: self.shown(row) for row in rows if self.may_quote(row)}

    def _own(self, row: StoredRow, shown: int) -> list[int]:
        """The row's themes that show as this one, so that it stays in them once they separate."""
        for answer in (self.answer(row), self.automatic_answer(row)):
            if ids := [id for id in _ids(answer) if self.tree.homes.get(id) == shown]:
                return ids
        return [shown]

    def _patterns(self) -> Iterator[tuple[_Pattern, int]]:
        counts = self.stored.counts.items()
        return ((_Pattern(*json.loads(name)), n) for name, n in counts if name.startswith("["))

    def _theme(self, id: int, counts: Counter[str | None]) -> Fields:
        tree, theme = self.tree, self.tree.themes[id]
        merged = [tree.themes[part] for part in tree.merged_into(id)]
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
            "camps": {camp: counts[camp] for camp in CAMPS} if self._has_camps else None,
            "parent": tree.parents[id],
            "quotes": quotes,
            "keywords": keywords[: max(len(part["keywords"]) for part in (theme, *merged))],
            "merged": [
                {key: named.get(key) for key in ("id", "name", "label", "model_label")}
                for named in map(self._named, merged)
            ],
        }

    def _named(self, theme: Fields) -> Fields:
        edit = self.tree.edit_of(theme["id"])
        if not edit.get("label") and (wording := self._second_readers_names.get(str(theme["id"]))):
            theme = theme | wording | {"named_by": "second_reader"}
        theme = theme | {"description": edit.get("description", theme.get("description"))}
        if name := edit.get("label"):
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


@lru_cache(4096)
def _name_of(pattern: _Pattern) -> str:
    return json.dumps(pattern)


def _ids(holder: Fields) -> list[int]:
    """Of the themes of a row, or of a summary."""
    return [theme["id"] for theme in holder["themes"]]


def _interleaved(themes: list[Fields], key: str) -> Iterator[Any]:
    return filter(None, chain.from_iterable(zip_longest(*(theme[key] for theme in themes))))
