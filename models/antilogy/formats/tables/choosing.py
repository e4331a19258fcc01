"""Which column holds the text, judged by its cells and then by its name."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from antilogy.core.text import word_set
from antilogy.formats.tables.cells import Row, is_figure
from antilogy.formats.tables.columns import Column
from antilogy.formats.tables.names import is_usual, is_usual_path
from antilogy.text.scripts import FULL_STOPS, word_count

# Shares of the number of answers in the fullest column of free text.
_WELL_FILLED = 1 / 3
_NEARLY_EMPTY = 0.1

_PROSE_SHARE = 1 / 3
_PROSE_WORDS = 3
_LONGEST_OPTION_WORDS = 15
_LONGEST_OPTION_SENTENCE_WORDS = 5
_RAREST_OPTION = 0.02
_MOST_SMALL_WORDS = 3  # In a name or a title, such as "van", "der" or "from".
# In a short file the points of a rating scale may not repeat, so they are known by their words.
_SCALE_WORDS = word_set(
    "a agree all an applicable at completely degree disagree dissatisfied do don t extent "
    "extremely fairly great i important in know large likely little mostly neither neutral no "
    "nor not opinion oppose opposed or partly prefer quite satisfied say slightly some somewhat "
    "strongly support supportive sure tend to undecided unimportant unlikely unsure very yes"
)
_WORD = re.compile(r"[^\W\d_]+")
_TICK_SEPARATOR = re.compile(r"[;,]\s*")
# Thai, Japanese and Chinese put no spaces between words.
_UNSPACED_PHRASE = re.compile("[\u0e00-\u0e7f]{12}|[\u3040-\u30ff\u4e00-\u9fff]{6}")


@dataclass(frozen=True)
class _Profile:
    column: Column
    cells: Counter[str]  # Those that are not blank.
    answers: Counter[str]  # Those that are not ticked options either.

    @property
    def is_usual(self) -> bool:
        column = self.column
        return is_usual_path([column.heading, *column.path]) or is_usual(column.alias)

    @property
    def is_scale(self) -> bool:
        return bool(self.cells) and all(map(_is_scale_point, self.cells))

    @property
    def is_free_text(self) -> bool:
        written = _share(
            lambda answer: _is_wordy(answer) and not _is_title_case(answer), self.answers
        )
        return written >= _PROSE_SHARE


def text_candidates(columns: Sequence[Column], sample: Sequence[Row]) -> list[Column]:
    """The columns that could be the text. The choice is plain only if there is exactly one."""
    nested = [column for column in columns if column.holds_objects(sample)]
    inner = [value for column in nested for value in column.inner(sample)]
    if len(columns) == 1 and not inner:
        return list(columns)
    profiles = [_profile(column, sample) for column in (*columns, *inner)]
    profiles = [profile for profile in profiles if not _holds_json(profile.cells)]
    return [profile.column for profile in _with_free_text(profiles) or _next_best(profiles)]


def _with_free_text(profiles: Sequence[_Profile]) -> list[_Profile]:
    free = [profile for profile in profiles if profile.is_free_text]
    if not free:
        return []
    most = max(profile.answers.total() for profile in free)

    def is_well_filled(profile: _Profile) -> bool:
        return profile.answers.total() >= _WELL_FILLED * most

    if usual := [profile for profile in free if profile.is_usual and is_well_filled(profile)]:
        return usual
    # Short phrases under a usual name may be answers or options, so the user is asked.
    terse = [p for p in profiles if p.is_usual and is_well_filled(p) and not _is_coded(p.answers)]
    return terse + [profile for profile in free if profile.answers.total() > _NEARLY_EMPTY * most]


def _next_best(profiles: Sequence[_Profile]) -> list[_Profile]:
    """With no free text in sight, the text may be short, repeated, or yet to come."""
    usual = [profile for profile in profiles if profile.is_usual and not profile.is_scale]
    prose = [p for p in profiles if not (p.is_usual or p.is_scale) and _is_prose(p.cells)]
    if worded := [profile for profile in usual if not _is_coded(profile.cells)]:
        return worded
    return [profile for profile in usual if profile.cells] + prose or usual


def _profile(column: Column, sample: Sequence[Row]) -> _Profile:
    cells = column.texts(sample)
    ticks = {cell: set(_TICK_SEPARATOR.split(cell)) for cell in cells}
    counts: Counter[str] = Counter()
    for cell, count in cells.items():
        counts.update(dict.fromkeys(ticks[cell], count))
    least = max(2, _RAREST_OPTION * cells.total())
    options = {tick for tick, count in counts.items() if count >= least}
    answers = {
        cell: count
        for cell, count in cells.items()
        if not (_is_scale_point(cell) or (ticks[cell] <= options and _could_be_ticked(cell)))
    }
    return _Profile(column, cells, Counter(answers))


def _share(holds: Callable[[str], bool], cells: Counter[str]) -> float:
    return sum(count for cell, count in cells.items() if holds(cell)) / max(1, cells.total())


def _could_be_ticked(cell: str) -> bool:
    """A campaign repeats whole sentences, and those are still free text."""
    if cell.endswith(FULL_STOPS):
        return word_count(cell) <= _LONGEST_OPTION_SENTENCE_WORDS
    return all(word_count(tick) <= _LONGEST_OPTION_WORDS for tick in _TICK_SEPARATOR.split(cell))


def _is_scale_point(cell: str) -> bool:
    words = _WORD.findall(cell.lower())
    return bool(words) and len(cell) > 1 and _SCALE_WORDS.issuperset(words)


def _holds_json(cells: Counter[str]) -> bool:
    return _share(lambda cell: cell.startswith(('{"', '[{"', "{}", "[]")), cells) > 1 / 2


def _is_coded(cells: Iterable[str]) -> bool:
    """Nothing but figures and single words."""
    return all(is_figure(cell) or not (" " in cell or _is_wordy(cell)) for cell in cells)


def _is_prose(cells: Counter[str]) -> bool:
    return _share(_is_wordy, cells) >= _PROSE_SHARE


def _is_wordy(cell: str) -> bool:
    """Mostly words, which a spelled-out date is not."""
    tokens = cell.split()
    words = sum(token.lstrip("\"'“‘(")[:1].isalpha() for token in tokens)
    is_spaced_phrase = words >= _PROSE_WORDS and words > len(tokens) * 0.6
    return is_spaced_phrase or bool(_UNSPACED_PHRASE.search(cell))


def _is_title_case(cell: str) -> bool:
    """Like a name, an address or "Comment from Ann Lee", and unlike a sentence."""
    initials = [token[0] for token in cell.split()]
    capitals, small = sum(map(str.isupper, initials)), sum(map(str.islower, initials))
    is_sentence = cell.isupper() or cell.endswith((".", "!", "?")) or small > _MOST_SMALL_WORDS
    return capitals > max(small, 1) and not (is_sentence or _UNSPACED_PHRASE.search(cell))
