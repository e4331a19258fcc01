"""Column names: comparing them, knowing the usual ones, and keeping them apart."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from antilogy.core.text import for_encoder, word_set
from antilogy.formats.tables.cells import Cell

DEFAULT_COLUMN = "text"

_USUAL = word_set(
    "answer argument body comment commentbody commenttext content feedback freetext message "
    "opinion response responsetext review reviewtext sentence statement surveytext text"
)
_SEPARATORS = re.compile(r"[\s_:-]")
_MOST_LISTED = 40
_LONGEST_SHOWN = 80


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", for_encoder(name).casefold())


def is_usual(name: str) -> bool:
    """Whether text columns often go by this name."""
    return _SEPARATORS.sub("", folded(name)).removesuffix("s") in _USUAL


def familiarity(cells: Iterable[Cell], expect: Sequence[str]) -> tuple[int, bool]:
    """How many of the expected names a row holds, and whether it holds a usual one."""
    names = {folded(cell) for cell in cells if isinstance(cell, str)} - {""}
    return len(names.intersection(map(folded, expect))), any(map(is_usual, names))


def is_familiar(cells: Iterable[Cell], expect: Sequence[str]) -> bool:
    return any(familiarity(cells, expect))


def listed(names: Sequence[str]) -> str:
    shown = [
        repr(name if len(name) <= _LONGEST_SHOWN else name[:_LONGEST_SHOWN] + "…")
        for name in names[:_MOST_LISTED]
    ]
    rest = len(names) - len(shown)
    return ", ".join(shown) + (f" and {rest:,} more" if rest else "")


def extended(columns: Sequence[str], ours: Sequence[str]) -> list[str]:
    """The user's columns and then ours. One of ours that would clash gets a number: `stance_2`."""
    names, taken = list(columns), set(map(folded, columns))
    reserved = set(map(folded, ours))
    for name in ours:
        free, number = name, 1
        while folded(free) in taken or (number > 1 and folded(free) in reserved):
            number += 1
            free = f"{name}_{number}"
        names.append(free)
        taken.add(folded(free))
    return names


def distinct(columns: Sequence[str]) -> list[str]:
    """Names that can be the keys of one object. Only repeats change."""
    keys: dict[str, None] = {}
    for name in columns:
        keys[extended([*columns, *keys], [name])[-1] if name in keys else name] = None
    return list(keys)
