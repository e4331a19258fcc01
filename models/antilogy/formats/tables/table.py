"""An open table, and how its columns are found."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from antilogy.core.errors import InvalidInputError
from antilogy.formats.tables.cells import Cell, is_figure, is_filled
from antilogy.formats.tables.names import folded, is_usual, listed
from antilogy.formats.tables.source import Source

_SAMPLE_ROWS = 1_000
_PROSE_WORDS = 3


class Table:
    """Every row has been read once already, so a fault shows before any work is done."""

    def __init__(
        self, source: Source, columns: list[str], read: Callable[[], Iterator[list[Cell]]]
    ) -> None:
        self.name = source.name
        self.columns = columns
        self._source = source
        self._read = read

    def rows(self) -> Iterator[list[Cell]]:
        """Read the file anew. Each row is as long as `columns`."""
        with self._source.reading():
            yield from self._read()

    def find(self, name: str) -> int:
        """The column of that name, in any case. Spelling decides between `x` and `X`."""
        alike = [i for i, column in enumerate(self.columns) if folded(column) == folded(name)]
        matches = [i for i in alike if self.columns[i].strip() == name.strip()] or alike
        if not matches:
            raise self._error(f"has no column {name!r}")
        if len(matches) > 1:
            raise self._error(f"has {len(matches)} columns named {name!r}", "Rename all but one.")
        return matches[0]

    def text_column(self, name: str | None) -> int:
        """The named column, or else the one that plainly holds the statements."""
        if name is not None:
            return self.find(name)
        candidates = self._text_candidates()
        if len(candidates) != 1:
            raise self._error(
                f"has {'more than one' if candidates else 'no'} column that looks like the text",
                "Name one with --column, or with `column` in a job's options.",
            )
        return candidates[0]

    def _text_candidates(self) -> list[int]:
        if len(self.columns) == 1:
            return [0]
        usual = [index for index, column in enumerate(self.columns) if is_usual(column)]
        sample = list(islice(self.rows(), _SAMPLE_ROWS))
        columns = [
            [row[index] for row in sample if is_filled(row[index])]
            for index in range(len(self.columns))
        ]
        prose = [index for index, cells in enumerate(columns) if _is_prose(cells)]
        # A usual name over codes, like `Response` over "Yes" and "No", is not to be trusted.
        if coded := [index for index in usual if _is_coded(columns[index])]:
            worded = [index for index in usual if index not in coded]
            return worded or (coded + prose if prose else coded)
        return usual or prose

    def _error(self, fault: str, advice: str = "") -> InvalidInputError:
        return InvalidInputError(
            f"{self.name} {fault}. Its columns are {listed(self.columns)}. {advice}".rstrip()
        )


def _is_coded(cells: Sequence[Cell]) -> bool:
    """Figures or single words. An empty column is neither: its text may come later."""
    return bool(cells) and all(is_figure(cell) or len(str(cell).split()) == 1 for cell in cells)


def _is_prose(cells: Sequence[Cell]) -> bool:
    return bool(cells) and sum(map(_is_wordy, cells)) >= len(cells) / 3


def _is_wordy(cell: Cell) -> bool:
    """Mostly words, which a spelled-out date or a nested JSON value is not."""
    tokens = str(cell).split()
    words = sum(token.lstrip("\"'“‘(")[:1].isalpha() for token in tokens)
    return words >= _PROSE_WORDS and words > len(tokens) * 0.6 and not tokens[0].startswith("{")


def find_column(table: str, columns: list[str], name: str) -> int:
    found = [i for i, column in enumerate(columns) if folded(column) == folded(name)]
    if len(found) != 1:
        raise InvalidInputError(f"{table} has no column {name!r}. It has {listed(columns)}.")
    return found[0]
