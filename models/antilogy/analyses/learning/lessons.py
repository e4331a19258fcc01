"""The labels that a result learns from, and what an analysis must say of its classes."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from antilogy.analyses.learning.regression import Trust
from antilogy.core.records import Fields
from antilogy.core.review import Layer
from antilogy.runtime.sequences import Array
from antilogy.store.rows import StoredRow

WEIGHTS: dict[Layer, float] = {"person": 1, "second_reader": 0.5}
"""How much a label of each layer teaches, from the highest down."""
UNAIDED = "unaided"
"""In learned labels that the second reader helped to teach: what people's labels alone give."""


class Lesson(NamedTuple):
    number: int
    labels: Fields
    weight: float


class Clues(NamedTuple):
    """What suggests a row's classes before any label. Each is (rows, classes)."""

    answered: Array
    resembled: Array
    """The softmax of a row's cosines with the centres of the classes' rows."""
    naming: Array
    """The cosine with the wording of the class's name."""


class Classes(Protocol):
    """A result's camps or themes, as the columns of arrays that have a line for each row."""

    field: str
    """The one in a layer's labels that is learned."""
    names: Sequence[str]
    """Words that each one's rows may use."""
    trust: Trust

    def targets(self, rows: Sequence[StoredRow], labels: Sequence[Fields]) -> Array:
        """What these labels say of each class, or NaN where they say nothing."""

    def answered(self, rows: Sequence[StoredRow]) -> Array:
        """The model's probabilities."""

    def guesses(self, clues: Clues, sizes: Array) -> Array:
        """(rows, classes, kinds)."""

    def labels(self, scores: Array) -> list[Fields]:
        """Those of the learned layer."""

    def importance(self, scores: Array, taught: Array) -> Array:
        """How much it matters to get each row right, given how many labels each class has."""

    def named_by(self, tags: Sequence[str]) -> set[Hashable]:
        """The classes of a row that has these tags, as users know them."""


def lessons_in(rows: Iterable[StoredRow], field: str) -> Iterator[Lesson]:
    """Each row's highest label. A row that is excluded, or in the audit's sample, has none."""
    for row in rows:
        layers = ((getattr(row, layer) or {}, weight) for layer, weight in WEIGHTS.items())
        said = (Lesson(row.number, labels, w) for labels, w in layers if field in labels)
        is_barred = row.sample_place is not None or row.status == "excluded"
        if not is_barred and (lesson := next(said, None)):
            yield lesson
