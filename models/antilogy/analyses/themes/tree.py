"""A job's themes, once a reviewer has added, split, nested, merged and removed some.

Rows keep the ids that they were given, and no id is used twice. So every edit can be undone.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from antilogy.analyses.themes.schema import ThemeOptions
from antilogy.core.batching import grouped
from antilogy.core.errors import InvalidInputError, NotFoundError
from antilogy.core.records import Fields
from antilogy.core.review import THEMES_KNOWN
from antilogy.store.rows import StoredRow

ORIGIN = "theme"
"""In the edit of a theme that the reviewer made: its fields, as in a summary."""


class ThemeTree:
    def __init__(self, of_model: Sequence[Fields], edits: Fields) -> None:
        self._of_model, self.edits = of_model, edits
        made = (edit[ORIGIN] for edit in edits.values() if ORIGIN in edit)
        self.themes: dict[int, Fields] = {
            theme["id"]: theme for theme in (*of_model, *sorted(made, key=lambda t: t["id"]))
        }
        """All that there have been, as they were before any edit."""
        self._given_parents = {
            theme["id"]: theme["parent"] for theme in of_model if theme.get("parent") is not None
        }

    @classmethod
    def given(cls, options: ThemeOptions) -> "ThemeTree":
        """The user's own, before any statement is coded."""
        parents, texts = options.parents, enumerate(options.theme_texts)
        return cls([{"id": id, "label": text, "parent": parents.get(id)} for id, text in texts], {})

    def edit_of(self, id: int) -> Fields:
        return dict(self.edits.get(str(id), {}))

    def wording(self, id: int) -> str:
        """The user's label and description. A found theme's keywords stand in for its label."""
        theme, edit = self.themes[id], self.edit_of(id)
        own = theme["label"] if theme.get("label_index") is None else " ".join(theme["keywords"])
        return f"{edit.get('label') or own} {(theme | edit).get('description') or ''}"

    @cached_property
    def homes(self) -> dict[int, int]:
        """The theme that holds each theme's rows now. One whose rows have none is left out."""
        return {id: home for id in self.themes if (home := self._home(id)) is not None}

    @cached_property
    def parents(self) -> dict[int, int | None]:
        """Of each theme that is shown. A removed one leaves its sub-themes to its own parent."""
        return {
            id: next((other for other in self._above(id) if self.homes.get(other) == other), None)
            for id, home in self.homes.items()
            if id == home
        }

    def lineage(self, id: int) -> Iterator[int]:
        """The theme that shows this one, if any does, and then its ancestors."""
        home = self.homes.get(id)
        while home is not None:
            yield home
            home = self.parents[home]

    def shown(self, ids: Iterable[int]) -> set[int]:
        """The themes that a row is counted in, given those that it has."""
        return {theme for id in ids for theme in self.lineage(id)}

    def narrowest(self, ids: Iterable[int]) -> list[int]:
        """As they are shown, and without the parents that follow from the others."""
        homes = dict.fromkeys(self.homes[id] for id in ids if id in self.homes)
        implied = {parent for home in homes for parent in self.lineage(home) if parent != home}
        return [home for home in homes if home not in implied]

    def under(self, shown: int) -> list[int]:
        """The ids of the rows that are counted in this theme."""
        return [id for id in self.homes if shown in self.lineage(id)]

    def merged_into(self, shown: int) -> list[int]:
        held = (id for id, home in self.homes.items() if home == shown != id)
        return [id for id in held if not self.edit_of(id).get("removed")]

    def is_found(self, id: int) -> bool:
        """Whether the model found it, or the theme that it was split from."""
        if (whole := self.themes[id].get("split_from")) is not None:
            return self.is_found(whole)
        return self.themes[id].get("label_index") is not None

    def known_to(self, labels: Fields) -> int:
        """How many themes there were to choose from. The labels say nothing of a later one."""
        return int(labels.get(THEMES_KNOWN, len(self._of_model)))

    def label(self, ids: Iterable[int]) -> Fields:
        """The labels that give a row these themes, out of all that there are now."""
        has_grown = len(self.themes) > len(self._of_model)
        return {"themes": list(ids)} | ({THEMES_KNOWN: len(self.themes)} if has_grown else {})

    def divided(self, row: StoredRow, labels: Fields) -> Fields:
        """The labels, with the row's sub-theme in place of each theme that was split since."""
        if not (row.subthemes and "themes" in labels):
            return labels
        known = self.known_to(labels)
        return labels | {"themes": [_subtheme(row, id, known) for id in labels["themes"]]}

    def model_mentions(self, row: StoredRow) -> list[Fields]:
        """As the splits have divided them, and without the parents that follow from the others."""
        mentions: list[Fields] = row.model["themes"]
        if self._given_parents:
            implied = {self._given_parents.get(mention["id"]) for mention in mentions}
            mentions = [mention for mention in mentions if mention["id"] not in implied]
        if row.subthemes:
            mentions = [mention | {"id": _subtheme(row, mention["id"])} for mention in mentions]
        return mentions

    def shown_mentions(self, mentions: Iterable[Fields]) -> list[Fields]:
        """Under the themes that hold them now, and then under the parents of those."""
        shown: dict[int, Fields] = {}
        for mention in (own for own in mentions if own["id"] in self.homes):
            shown.setdefault(home := self.homes[mention["id"]], mention | {"id": home})
        for mention in list(shown.values()):
            for id in self.lineage(mention["id"]):
                shown.setdefault(id, mention | {"id": id})
        return list(shown.values())

    def edited(self, id: int, changes: Fields | None) -> Fields:
        """The edits, with one theme's changed. None withdraws them, and a made theme too."""
        if id not in self.themes:
            raise NotFoundError(f"The job has no theme with the id {id}.")
        if changes is None:
            return self.restored({str(id): None})
        for name in ("merge_into", "parent"):
            if changes.get(name) is not None:
                self.check(name, changes[name])
        unedited = {"removed": False} | {
            name: self.themes[id].get(name) for name in ("parent", "description")
        }
        whole = self.edit_of(id) | changes
        return self.restored({str(id): {k: v for k, v in whole.items() if v != unedited.get(k)}})

    def restored(self, edits: Mapping[str, Fields | None]) -> Fields:
        """The edits, with these in place of their themes' own."""
        whole = dict(self.edits)
        for key, edit in edits.items():
            own = whole.pop(key, {})
            if edit or ORIGIN in own:
                whole[key] = edit or {ORIGIN: own[ORIGIN], "removed": True}
        tree = ThemeTree(self._of_model, whole)
        if any(int(key) in tree._above(int(key)) for key in edits):
            raise InvalidInputError(
                "merge_into or parent is this theme, or a part of it. Name another."
            )
        return whole

    def with_themes(self, themes: Iterable[Fields]) -> Fields:
        return self.edits | {str(theme["id"]): {ORIGIN: theme} for theme in themes}

    def check(self, field: str, id: int) -> None:
        if id not in self.homes:
            raise InvalidInputError(f"{field} is {id}, which is no theme's id.")

    def _home(self, id: int) -> int | None:
        """A removed part of a split gives its rows back to the theme that they came from."""
        edit, origin = self.edit_of(id), self.themes[id].get("split_from")
        following = origin if edit.get("removed") else edit.get("merge_into")
        if following is not None:
            return self._home(following)
        return None if edit.get("removed") else id

    def _above(self, id: int) -> Iterator[int]:
        """Those that it is merged into or nested in, and so on. It ends even on a circle."""
        for _ in self.themes:
            fields = self.themes[id] | self.edit_of(id)
            names = ("split_from",) * bool(fields.get("removed")) + ("merge_into", "parent")
            following = next((fields[name] for name in names if fields.get(name) is not None), None)
            if following is None:
                return
            yield (id := following)


def _subtheme(row: StoredRow, id: int, known: int = 0) -> int:
    """Where the splits have put a row of this theme. Those before the id `known` do not count."""
    for whole, part in row.subthemes or ():
        if id == whole and part >= known:
            id = part
    return id


def nested(themes: Iterable[Fields]) -> list[Fields]:
    """In the same order, but with each theme's sub-themes straight after it."""
    children = grouped((theme["parent"], theme) for theme in themes)
    ordered, waiting = [], children[None][::-1]
    while waiting:
        ordered.append(theme := waiting.pop())
        waiting += children[theme["id"]][::-1]
    return ordered
