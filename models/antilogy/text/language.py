"""Tells a text's language, and warns of one that a model does not read."""

import re
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from pydantic import BaseModel

from antilogy.core.text import word_set

_WORD = re.compile(r"[^\W\d_]+")
_ASCII_WORD = re.compile("[a-z]+")
_SAMPLE = 1000
_FEWEST_WORDS = 3
_COMMON_ENGLISH = word_set(
    "about and are be because but could does from have it its more not only other our should "
    "than that the their them there they this those too what when which with would you"
)
_LEAST_CONFIDENCE = 0.8
# Close languages, such as Russian and Ukrainian, share their probability, so none may reach that.
_RULED_OUT = 0.001
_UNTRUSTED = ("pcm", "zxx")  # Nigerian Pidgin, and no language at all.
_NAMES = {"en": "English", "de": "German", "fr": "French", "it": "Italian", "es": "Spanish"}
_FIELD_NAMES = {"x": "the first statement (x)", "y": "the second statement (y)"}
_MODEL_LOCK = threading.Lock()  # Or every thread of a first burst would load its own copy.


def language_of(text: str, expected: Sequence[str] = ("en",), among: Collection[str] = ()) -> str:
    """An ISO 639 code. In doubt it is the likeliest of `expected`.

    Given `among`, no other language is weighed: Galician is then read as Portuguese.
    """
    sample = text[:_SAMPLE]
    if "en" in expected and _needs_no_check(sample):
        return "en"
    # No answer is cached, since a quick one would show that another owner had sent the text.
    with _MODEL_LOCK:
        best, share = _identifier().classify(sample)
        is_plain = best in expected or (share > _LEAST_CONFIDENCE and best not in _UNTRUSTED)
        if is_plain and (not among or best in among):  # Ranking would say the same, slowly.
            return str(best)
        ranking: list[tuple[str, float]] = _identifier().rank(sample)
    shares = {code: share for code, share in ranking if not among or code in among}
    language, total = next(iter(shares)), sum(shares.values())
    known = sum(shares.get(code, 0) for code in expected)
    is_sure = shares[language] > _LEAST_CONFIDENCE * total or known < _RULED_OUT * total
    if is_sure and best not in _UNTRUSTED:
        return language
    return max(expected, key=lambda code: shares.get(code, 0))


def is_foreign(text: str, languages: Sequence[str] = ("en",)) -> bool:
    return language_of(text, languages) not in languages


def _needs_no_check(text: str) -> bool:
    """Too short to tell, or plainly English. Most text is, and so never waits for the model."""
    words = (_ASCII_WORD if text.isascii() else _WORD).findall(text.lower())
    if not all(map(str.isascii, words)):
        return False
    common = sum(map(_COMMON_ENGLISH.__contains__, words))
    return len(words) < _FEWEST_WORDS or common >= len(words) / 12


@cache
def _identifier() -> Any:
    """Loaded at first need, since the model takes about a second and 80 MB."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@dataclass(frozen=True)
class Languages:
    """What one model reads."""

    model: str
    codes: Sequence[str]
    alternative: str | None
    """A model that reads more, if there is one."""

    def warnings(self, request: BaseModel) -> list[str]:
        return self.warnings_of_each([request])[0]

    def warnings_of_each(self, rows: Iterable[BaseModel]) -> list[list[str]]:
        """A text that the rows share, such as their context, is checked once."""
        foreign = cache(partial(is_foreign, languages=self.codes))
        return [
            self._warnings([field for field, text in _texts(row, "") if foreign(text)])
            for row in rows
        ]

    def _warnings(self, fields: list[str]) -> list[str]:
        if not fields:
            return []
        others = f" and {len(fields) - 1} more" if fields[1:] else ""
        field = _FIELD_NAMES.get(fields[0], fields[0])
        return [f"Text that is not {self._names} is in {field}{others}. {self._remedy}"]

    def row_warnings(self, count: int) -> list[str]:
        return [f"Rows that are not {self._names}: {count:,}. {self._remedy}"] if count else []

    @property
    def _names(self) -> str:
        *others, last = (_NAMES.get(code, code) for code in self.codes)
        return f"{', '.join(others)} or {last}" if others else last

    @property
    def _remedy(self) -> str:
        if self.codes[1:]:
            return f"{self.model} has not been measured on other languages."
        remedy = f" Use the model {self.alternative}." if self.alternative else ""
        return f"{self.model} reads only {self._names}.{remedy}"


def _texts(value: object, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield path.removeprefix("."), value
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _texts(item, f"{path}[{index}]")
    elif isinstance(value, BaseModel):
        for name, item in vars(value).items():
            if name not in ("model", "id"):
                yield from _texts(item, f"{path}.{name}")
