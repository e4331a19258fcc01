"""Adds themes to a finished job, splits them, and writes out its codebook."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from functools import partial

import numpy as np

from antilogy.analyses import subjects
from antilogy.analyses.learning.classifier import SAMPLE, RowFeatures
from antilogy.analyses.learning.features import directions
from antilogy.analyses.learning.lessons import Lesson
from antilogy.analyses.quoting import KEYWORD_USES, Quoter
from antilogy.analyses.review import CodebookEditor
from antilogy.analyses.rounds import AnsweredRow
from antilogy.analyses.themes import wording
from antilogy.analyses.themes.codebook import Match
from antilogy.analyses.themes.remarks import Remark, remark_spans
from antilogy.analyses.themes.review import ThemesReview
from antilogy.analyses.themes.schema import Theme, ThemeOptions
from antilogy.analyses.vectors import dequantised_rows
from antilogy.core.batching import grouped
from antilogy.core.errors import ConflictError, InvalidInputError
from antilogy.core.learning import CodebookEntry, NewTheme
from antilogy.core.records import Fields
from antilogy.core.review import NOT_LABELS
from antilogy.runtime.numerics import unit
from antilogy.runtime.sequences import Array
from antilogy.store.rows import EncodedRow, RowSearch, StoredRow
from antilogy.store.steps import Step
from antilogy.text.masking import masked
from antilogy.text.own_words import blanked, own_words
from antilogy.text.words import terms

MOST_MADE = 500
_SPLIT_SAMPLE, _PART_COUNTS, _SMALLEST_PART = 1000, range(2, 6), 0.05
_NEARLY_BEST = 0.1  # Chosen by splitting mixtures of two to four of Bowling Green's themes.
_TYPICAL = 30
_WORD_MATCHES = 5
_MOST_EXAMPLES, _EXAMPLE_CHARACTERS = 1000, 1000


class EditableReview(ThemesReview):
    """A review of themes that is its own `CodebookEditor`."""

    def editor(self) -> CodebookEditor:
        return self

    def restored(self, edits: Fields, earlier: Fields) -> Fields:
        return self.tree_with(edits).restored(earlier)

    def edit_theme(self, id: int, changes: Fields | None, step: Step) -> None:
        """None withdraws its edits."""
        self.stored.edit(
            lambda edits: self.tree_with(edits).edited(id, changes), self.index_entry, step
        )

    def add_theme(self, new: NewTheme, step: Step) -> int:
        """Its rows gain it as a person's label, and keep the themes that they have."""
        stored, id = self.stored, len(self.tree.themes)
        if new.parent is not None:
            self.tree.check("parent", new.parent)
        rows = stored.encoded(list(dict.fromkeys(new.rows)))
        usable = {row.number for row, _ in rows if "error" not in row.model and self.text(row.sent)}
        if unusable := {*new.rows} - usable:
            raise InvalidInputError(f"rows has {min(unusable)}, which is no row with text.")
        remarks = _remarks(self, rows)
        background = stored.sampled(RowSearch(is_worded=True), _SPLIT_SAMPLE) if rows else []
        theme = _described(id, remarks, [self.text(row.sent) for row, _ in background])
        theme |= new.model_dump(exclude={"rows"}) | {"label_index": None, "added": True}
        grown = self.tree_with(self.tree.with_themes([theme]))

        def labelled(row: StoredRow) -> StoredRow:
            kept = {k: v for k, v in (row.person or {}).items() if k in (*NOT_LABELS, "camp")}
            ids = [mention["id"] for mention in self.answer(row)["themes"]]
            return row._replace(person=kept | grown.label([*ids, id]), revision=row.revision + 1)

        add, changes = partial(_with_themes, self, [theme]), dict.fromkeys(usable, labelled)
        stored.edit(add, self.index_entry, step, changes)
        return id

    def similar_rows(self, id: int, count: int) -> list[int]:
        """Those that lack the theme and are most like its rows, its label and its description."""
        theme, stored = self.shown_theme(id), self.stored
        features = RowFeatures(stored.sampled(RowSearch(is_worded=True), SAMPLE))
        tags = self.tags_for("theme", id)
        wording = f"{theme['label']} {theme['description'] or ''}"
        direction = directions(features.of_texts([wording]))[0]
        if members := stored.sampled(RowSearch([tags]), SAMPLE):
            direction += 2 * unit(directions(features.of(members)).sum(0))
        else:  # The rows that share its words stand in for its own.
            matches = (usual := directions(features.sample)) @ direction
            best = (-matches).argsort(kind="stable")[:_WORD_MATCHES]
            direction += unit(matches[best].clip(0) @ usual[best])
        found: list[tuple[float, int]] = []
        for batch in stored.encoded_batches(RowSearch(without=tags, is_worded=True)):
            cosines = directions(features.of(batch)) @ direction
            for (row, _), cosine in zip(batch, cosines.tolist(), strict=True):
                if cosine > 0 and not _is_settled(self, row, id):
                    found.append((-cosine, row.number))
            found = sorted(found)[:count]
        return [number for _, number in found]

    def split_theme(self, id: int, count: int | None, step: Step) -> list[int]:
        """Each row that is in none of its sub-themes goes into one of the new ones."""
        self.shown_theme(id)
        stored, first = self.stored, len(self.tree.themes)
        wholes = [own for own, home in self.tree.homes.items() if home == id]
        search = RowSearch([[f"theme={own}" for own in wholes]])
        remarks = _remarks(self, _distinct(stored.sampled(search, _SPLIT_SAMPLE)), id)
        space, centres = _parts(remarks, count)

        def places(remarks: Sequence[Remark]) -> list[int]:
            points = space.smooth(space.place(*_unzipped(remarks)))
            return list((points @ centres.T).argmax(1).tolist())

        members = grouped(zip(places(remarks), remarks, strict=True))
        if len(members) < 2:
            raise InvalidInputError("That theme's rows are too few or too alike to split.")
        by_size = sorted(members, key=lambda place: -len(members[place]))
        centres, texts = centres[by_size], [remark.text for remark in remarks]
        setting = _setting(self)
        themes = [
            _described(own, members[place], texts, setting) | {"parent": id, "split_from": id}
            for own, place in enumerate(by_size, first)
        ]
        stored.edit(partial(_with_themes, self, themes), self.index_entry, step)
        for batch in stored.encoded_batches(search):
            pairs = zip(batch, places(_remarks(self, batch, id)), strict=True)
            parts = {row.number: [[w, first + place] for w in wholes] for (row, _), place in pairs}
            stored.add_subthemes(parts, self.index_entry)
        return [theme["id"] for theme in themes]

    def codebook(self, options: Fields, lessons: Sequence[Lesson]) -> list[CodebookEntry]:
        """A theme's examples are its labelled rows. A found one that has none takes its quotations.

        A codebook is passed on and outlives its job, so it quotes as a report does.
        """
        tree, themes = self.tree, self.summary()["themes"]
        examples = grouped(_examples(self, ThemeOptions(**options).codebook, lessons))
        for theme in themes:
            if not examples[theme["id"]] and tree.themes[theme["id"]]["label_index"] is not None:
                is_parent = theme["id"] in tree.parents.values()
                quotes = () if is_parent else theme["quotes"]
                examples[theme["id"]] = [masked(quote["text"]) for quote in quotes]
        most = _MOST_EXAMPLES
        while sum(min(most, len(own)) for own in examples.values()) > _MOST_EXAMPLES:
            most -= 1
        names = [_safe_name(self, theme) for theme in themes]
        references = {
            theme["id"]: name if names.count(name) == 1 else position
            for position, (theme, name) in enumerate(zip(themes, names, strict=True))
        }
        return [
            CodebookEntry(
                label=name,
                description=_safe_words(theme, "description"),
                examples=list(dict.fromkeys(examples[theme["id"]]))[:most],
                parent=references.get(theme.get("parent")),
            )
            for theme, name in zip(themes, names, strict=True)
        ]


def _safe_name(review: ThemesReview, theme: Fields) -> str:
    def may_show(keyword: str) -> bool:
        quoter = Quoter(is_masked=True)
        rows = review.stored.page(RowSearch(words=keyword), KEYWORD_USES, None)
        for row in rows:
            quoter.add(AnsweredRow(row.number, row.sent, None, {}))
        return quoter.may_show(keyword, (row.number for row in rows))

    if wording.keywords_in_name(theme):
        return wording.safe_name(theme, may_show)
    return _safe_words(theme, "name") or ""


def _safe_words(theme: Fields, field: str) -> str | None:
    """The user's own stay as they are. The second reader's may repeat what it read."""
    words: str | None = theme.get(field)
    return masked(words) if words and theme.get("named_by") else words


def _examples(
    review: ThemesReview, given: Sequence[CodebookEntry], lessons: Sequence[Lesson]
) -> Iterator[tuple[int, str]]:
    tree, rows = review.tree, review.stored.encoded([lesson.number for lesson in lessons])
    for (row, _), lesson in zip(rows, lessons, strict=True):
        if review.may_quote(row) and (text := own_words(review.text(row.sent)).strip()):
            example = masked(text[: 2 * _EXAMPLE_CHARACTERS], end=_EXAMPLE_CHARACTERS)
            ids = tree.narrowest(tree.divided(row, lesson.labels)["themes"])
            yield from ((id, example) for id in ids)
    for id, entry in enumerate(given):
        yield from ((tree.homes[id], text) for text in entry.examples if id in tree.homes)


def _with_themes(review: ThemesReview, themes: Sequence[Fields], edits: Fields) -> Fields:
    tree = review.tree_with(edits)
    if len(tree.themes) != themes[0]["id"]:
        raise ConflictError("Someone has just added a theme. Try again.")
    if len(tree.themes) + len(themes) > len(review.model_summary["themes"]) + MOST_MADE:
        raise InvalidInputError(f"A result takes at most {MOST_MADE} new themes.")
    return tree.with_themes(themes)


def _is_settled(review: ThemesReview, row: StoredRow, id: int) -> bool:
    """Whether a person has left it out, or has passed over this theme for it."""
    labels = row.person or {}
    return "excluded" in labels or ("themes" in labels and id < review.tree.known_to(labels))


def _remarks(
    review: ThemesReview, rows: Sequence[EncodedRow], theme: int | None = None
) -> list[Remark]:
    """The part of each row that raises the theme, or else the whole, with the row's vector."""
    width = max((len(vector or b" ") for _, vector in rows), default=1)
    remarks = []
    for (row, _), vector in zip(rows, dequantised_rows([v for _, v in rows], width), strict=True):
        text, answer = review.text(row.sent), review.shown(row)
        spans = ((m["start"], m["end"]) for m in answer["themes"] if m["id"] == theme)
        start, end = next(spans, (0, len(text)))
        words = own_words(text, start, end)
        is_item = end - start < len(text) and (start, end) not in remark_spans(text, blanked(text))
        remarks.append(Remark(row.number, start, end, words, vector, 0, is_item=is_item))
    return remarks


def _distinct(rows: Sequence[EncodedRow]) -> list[EncodedRow]:
    """One of each set of duplicates, which would otherwise make a part and all its quotations."""
    originals = (row.model.get("duplicate_of") for row, _ in rows)
    keys = (own[0].number if key is None else key for key, own in zip(originals, rows, strict=True))
    return list(dict(zip(keys, rows, strict=True)).values())


def _parts(remarks: Sequence[Remark], count: int | None) -> tuple[subjects.Space, Array]:
    """The centres of its clusters. Without a count, of the fewest that lie well apart."""
    if len(remarks) < 2 * (count or 2):
        raise InvalidInputError(f"That theme has {len(remarks)} distinct rows: too few to split.")
    space = subjects.Space(*_unzipped(remarks))
    points, weights = space.smoothed, np.ones(len(remarks))

    def grouping(count: int) -> Array:
        smallest = max(2, int(_SMALLEST_PART * len(points) * 2 / count))
        return subjects.groups(points, weights, smallest=smallest, most=count, alike=None)

    counts = [count] if count else [n for n in _PART_COUNTS if n == 2 or len(points) >= 5 * n]
    # Smoothing makes a tight cluster of any few neighbours, so it cannot judge their number.
    scored = [(subjects.silhouette(space.points, own), own) for own in map(grouping, counts)]
    best = max(score for score, _ in scored)
    labels = next(own for score, own in scored if best - score <= _NEARLY_BEST * abs(best))
    return space, subjects.centres(points, labels)


def _setting(review: ThemesReview) -> set[str]:
    """A town's name is common in the whole job, and makes no keyword of a part of it."""
    sample = _remarks(review, review.stored.sampled(RowSearch(is_worded=True), _SPLIT_SAMPLE))
    return subjects.Space(*_unzipped(sample)).setting


def _unzipped(remarks: Sequence[Remark]) -> tuple[list[str], Array]:
    return [remark.text for remark in remarks], np.stack([remark.vector for remark in remarks])


def _described(
    id: int, remarks: Sequence[Remark], background: Sequence[str], setting: Set[str] = frozenset()
) -> Fields:
    """Its keywords are those that set it apart from the background. The review counts it."""
    theme = Theme(
        id=id, label=f"Theme {id}", label_index=None, keywords=[], count=0, distinct=0,
        camps=None, quotes=[],
    )  # fmt: skip
    if remarks := [remark for remark in remarks if remark.text.strip()]:
        texts, vectors = _unzipped(remarks)
        fits = (vectors @ unit(vectors.sum(0))).clip(0.01).tolist()
        matches = (Match(id, remark, 1, fit) for remark, fit in zip(remarks, fits, strict=True))
        typical = sorted(matches, key=wording.quotability, reverse=True)[:_TYPICAL]
        everywhere = Counter(term for text in background for term in terms(text))
        theme.keywords = wording.keywords(texts, everywhere, len(background), setting)
        theme.label, theme.label_index = wording.label(typical, texts, theme.keywords)
        theme.quotes = wording.quotes(typical, {remark.number: None for remark in remarks})
    return theme.model_dump()
