"""Codes statements against a codebook that has examples, as if those were labelled rows."""

from collections.abc import Mapping, Sequence

import numpy as np

from antilogy.analyses.learning.classifier import Classifier
from antilogy.analyses.learning.lessons import Lesson
from antilogy.analyses.themes.classes import ThemeClasses
from antilogy.analyses.themes.codebook import Codebook, Match, code
from antilogy.analyses.themes.remarks import CutStatement, References, Remark
from antilogy.analyses.themes.schema import ThemeOptions
from antilogy.analyses.themes.tree import ThemeTree
from antilogy.analyses.vectors import quantised
from antilogy.core.records import Fields
from antilogy.runtime.sequences import Array
from antilogy.store.rows import EncodedRow, StoredRow


class _ExampleClasses(ThemeClasses):
    def targets(self, rows: Sequence[StoredRow], labels: Sequence[Fields]) -> Array:
        """No example is without a theme, so they cannot show how many statements are."""
        targets = super().targets(rows, labels)
        targets[:, -1] = np.nan
        return targets


class TaughtThemes:
    def __init__(
        self,
        options: ThemeOptions,
        codebook: Codebook,
        references: References,
        sample: Sequence[Remark],
    ) -> None:
        examples, self._vectors = options.examples, references.themes
        remarks = [
            Remark(-number, 0, len(text), text, vector, 0)  # Below the statements' numbers.
            for number, (text, vector) in enumerate(
                zip(examples, references.examples, strict=True), 1
            )
        ]
        lessons = [Lesson(own.number, {"themes": examples[own.text]}, 1) for own in remarks]
        tree = ThemeTree.given(options)
        usual = [remark._replace(number=number) for number, remark in enumerate(sample)]
        self._classifier = Classifier(
            _ExampleClasses(tree), _coded(codebook, usual), _coded(codebook, remarks), lessons
        )

    def recoded(
        self, statements: Sequence[CutStatement], found: Mapping[int, list[Match]]
    ) -> dict[int, list[Match]]:
        """By statement, its themes, given those that the labels and descriptions `found`."""
        worded = [statement for statement in statements if statement.said]
        rows = [
            _row(own.number, " ".join(r.text for r in own.said), own.vector, found)
            for own in worded
        ]
        return {
            own.number: [
                self._match(own, found.get(own.number, []), id, probability)
                for id, probability in zip(labels["themes"], labels["probabilities"], strict=True)
            ]
            for own, labels in zip(worded, self._classifier.labels(rows), strict=True)
        }

    def _match(
        self, statement: CutStatement, found: Sequence[Match], id: int, probability: float
    ) -> Match:
        """The remark that matched the theme before, or else the one most like it."""
        others = (
            Match(id, remark, 0, max(0.01, float(remark.vector @ self._vectors[id])))
            for remark in statement.said
        )
        earlier = next((match for match in found if match.theme == id), None)
        return (earlier or max(others, key=lambda m: m.fit))._replace(probability=probability)


def _coded(codebook: Codebook, remarks: Sequence[Remark]) -> list[EncodedRow]:
    found = code(codebook, remarks)
    return [_row(own.number, own.text, quantised(own.vector), found) for own in remarks]


def _row(
    number: int, text: str, vector: bytes | None, found: Mapping[int, list[Match]]
) -> EncodedRow:
    mentions = [{"id": m.theme, "probability": m.probability} for m in found.get(number, ())]
    return EncodedRow(StoredRow(number, text, None, {"themes": mentions}), vector)
