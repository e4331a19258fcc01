"""What sources have in common, and which of their other sentences are edits of each other."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property

from antilogy.analyses.passages import labelled, plain
from antilogy.analyses.sources import Place
from antilogy.text.differences import likeness, words_of
from antilogy.text.scripts import word_count

_SHARED_BY_VERSIONS = 0.3
"""Of the shorter source's sentences."""
_LIKENESS_IN_VERSIONS, _LIKENESS_ELSEWHERE = 0.5, 0.75
_FEWEST_WORDS_ALONE = 6

_Setting = tuple[str, str]
"""A sentence's heading and its lead-in."""


def sentence_of(place: Place) -> str:
    """Its last one. A few words, as in a cell, are known by their lead-in."""
    text = plain(place.last_sentence.text)
    return labelled(place.window.lead_in * (word_count(text) < _FEWEST_WORDS_ALONE), text)


def setting_of(place: Place) -> _Setting:
    return place.heading, place.window.lead_in


class _Source:
    def __init__(self, text: str) -> None:
        self._text = text
        self.settings: set[_Setting] = set()
        self.sentences: dict[str, set[_Setting]] = defaultdict(set)

    @cached_property
    def flowing(self) -> str:
        return plain(self._text)


class Versions:
    def __init__(self, places: Iterable[Place]) -> None:
        self._sources: dict[int, _Source] = {}
        for place in places:
            source = self._sources.setdefault(place.source, _Source(place.document.text))
            source.settings.add(setting_of(place))
            source.sentences[_key(place)].add(setting_of(place))
        self.are_versions = cache(self._are_versions)

    def stands_in_all(self, place: Place) -> bool:
        return all(self._stands_in(place, source) for source in self._sources)

    def is_common_ground(self, x: Place, y: Place) -> bool:
        """Two passages that both stand in both sources set neither source against the other."""
        if _key(x) == _key(y):
            return self._stands_in(x, y.source)
        return self._occurs_in(x, y.source) and self._occurs_in(y, x.source)

    def edit_likeness(self, x: Place, y: Place) -> float:
        """0 unless the two may be one sentence, before and after an edit."""
        if self._stands_in(x, y.source) or self._stands_in(y, x.source) or _key(x) == _key(y):
            return 0
        is_same_setting = setting_of(x) == setting_of(y)
        if not is_same_setting and self.is_common_ground(x, y):
            return 0
        is_version = self.are_versions(x.source, y.source)
        found = likeness(sentence_of(x), sentence_of(y))
        if found < (_LIKENESS_IN_VERSIONS if is_version else _LIKENESS_ELSEWHERE):
            return 0
        return found + is_same_setting / 2

    def is_missing_from(self, place: Place, source: int) -> bool:
        """Whether that source is a version of the passage's own, and lacks its last sentence."""
        return self.are_versions(place.source, source) and not self._occurs_in(place, source)

    def _occurs_in(self, place: Place, source: int) -> bool:
        """In a version with another layout, the same words may be cut into other sentences."""
        other, text = self._sources[source], plain(place.last_sentence.text)
        if _key(place) in other.sentences:
            return True
        is_telling = word_count(text) >= _FEWEST_WORDS_ALONE
        return is_telling and self.are_versions(place.source, source) and text in other.flowing

    def _stands_in(self, place: Place, source: int) -> bool:
        """Not if it has moved from one heading, list or cell that both have to another."""
        own, other = self._sources[place.source], self._sources[source]
        setting, theirs = setting_of(place), other.sentences.get(_key(place))
        if not theirs:
            return self._occurs_in(place, source)
        return setting in theirs or setting not in other.settings or not theirs <= own.settings

    def _are_versions(self, first: int, second: int) -> bool:
        ours, theirs = (self._sources[source].sentences.keys() for source in (first, second))
        return len(ours & theirs) >= _SHARED_BY_VERSIONS * min(len(ours), len(theirs))


def _key(place: Place) -> str:
    return " ".join(words_of(plain(place.last_sentence.text)))
