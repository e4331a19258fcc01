"""The words that carry a text's point, in any script."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import regex
import Stemmer
import stop_words
import stopwords

from antilogy.core.text import word_set
from antilogy.text.language import language_of

Term = tuple[str, ...]
"""The stems of a word or a phrase. In Chinese, its characters."""

_CHINESE_PARTICLES = (
    "的了是在和與与及或也都就而但我你他她它們们這这那個个嗎吗呢吧很不把被應应該该覺觉得"
)
_LETTER = r"[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}]]"
_WORD = regex.compile(
    rf"[\p{{Han}}--[{_CHINESE_PARTICLES}]]+|{_LETTER}+(?:'{_LETTER}+)?", regex.VERSION1
)
_ELIDED = regex.compile(r"\b(?:[cdjlmnst]|qu|un|(?:d[ae]|ne|su|a)ll)'(?=\w)")  # As in "l'école".
_HAN = regex.compile(r"\p{Han}")
_HAN_TERMS = (2, 3, 4)
_LANGUAGES = tuple(stop_words.LANGUAGE_MAPPING)
_STEMMED = frozenset(Stemmer.algorithms())
# Comments are full of these, whatever their subject, and the packages' lists lack them.
_FILLERS = {
    "en": "able actually allow allowed along also always another around believe better bring can "
    "come consider dont encourage enough especially etc even every everyone feel get getting give "
    "go going just keep know less let like lot make making many may might much must need needed "
    "needs never now often one per please provide put really required say see since someone "
    "something still take thing things think us use used using want way well will within without",
    "de": "ab braucht brauchen bzw darf dürfen etc ganz geben geht gibt immer könnten mehr schon "
    "sollten statt viele wäre wurde",
    "nl": "moeten",
    "hi": "चाहिए होना होनी",
    "ar": "أن تكون يجب يكون",
}
_SUBJECTS = word_set("trabajo trabajar empleo estado tiempo état voie lavoro stato")
"""Listed as stop words in Spanish, French or Italian, and yet what a comment may be about."""
_UNSTEMMED = word_set("parking training marketing")
"""Their English stems name other subjects: parks, trains and markets."""


def content_words(text: str, language: str | None = None) -> list[str]:
    """In lower case and in order, with an empty string wherever a phrase is broken.

    Chinese has no spaces, so there a word is a whole run of characters.
    """
    ignored = _stop_words(language or language_of(text, among=_LANGUAGES))
    text = _ELIDED.sub(" ", unicodedata.normalize("NFC", text.lower().replace("’", "'")))
    words, end = [], 0
    for match in _WORD.finditer(text):
        if text[end : match.start()] not in ("", " ", "-"):
            words.append("")
        word = match[0].partition("'")[0]
        is_content = len(word) > 1 and word not in ignored and not match[0].endswith("n't")
        words.append(word if is_content else "")
        end = match.end()
    return words


def stems(text: str) -> set[str]:
    """In Chinese, each pair of characters counts as one."""
    language = language_of(text, among=_LANGUAGES)
    stemmer = _stemmer(language)
    return {
        stem
        for word in filter(None, content_words(text, language))
        for stem in (_runs(word, 2) if _HAN.match(word) else [_stem(stemmer, word)])
    }


def terms(text: str) -> dict[Term, str]:
    """Its words and short phrases, each with its spelling."""
    language = language_of(text, among=_LANGUAGES)
    words, found = content_words(text, language), dict[Term, str]()
    for word in filter(_HAN.match, words):
        found |= {tuple(run): run for length in _HAN_TERMS for run in _runs(word, length)}
    spaced = ["" if _HAN.match(word) else word for word in words]
    phrases = [(word,) for word in spaced if word] + list(filter(all, pairwise(spaced)))
    stemmer = _stemmer(language)
    return found | {
        tuple(_stem(stemmer, word) for word in phrase): " ".join(phrase) for phrase in phrases
    }


@cache
def _stop_words(language: str) -> frozenset[str]:
    """The English list of `stop_words` has subjects in it, such as "home", "work" and "fire"."""
    package = stopwords.get_stopwords if language == "en" else stop_words.get_stop_words
    return word_set(_FILLERS.get(language, "")).union(package(language)) - _SUBJECTS


def _stemmer(language: str) -> Stemmer.Stemmer:
    """A new one, since threads may not share it. English's changes few words of other languages."""
    name = stop_words.LANGUAGE_MAPPING[language]
    return Stemmer.Stemmer(name if name in _STEMMED else "english", 0)


def _stem(stemmer: Stemmer.Stemmer, word: str) -> str:
    return word if word in _UNSTEMMED else str(stemmer.stemWord(word))


def _runs(word: str, length: int) -> Iterator[str]:
    return (word[start : start + length] for start in range(len(word) - length + 1))
