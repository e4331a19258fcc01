"""Notices text that is plainly not English. It keeps quiet when in doubt."""

import re
import threading
from collections.abc import Callable, Iterator
from functools import cache

from pydantic import BaseModel

from antilogy.core.text import word_set

_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 1000
_FEWEST_WORDS = 3
_COMMON_ENGLISH = word_set(
    "about and are be because but from have it more not our should that the their there they this "
    "too what with would you"
)
_LEAST_CONFIDENCE = 0.8
# Close languages, such as Russian and Ukrainian, share their probability, so none may reach that.
_ENGLISH_RULED_OUT = 0.001
_MODEL_LOCK = threading.Lock()  # Or every thread of a first burst would load its own copy.


def is_foreign(text: str) -> bool:
    sample = text[:_SAMPLE]
    if _needs_no_check(sample):
        return False
    with _MODEL_LOCK:
        ranking = _ranker()(sample)
    language, confidence = ranking[0]
    if language in ("en", "pcm", "zxx"):  # English, Nigerian Pidgin, and no language at all.
        return False
    return confidence >= _LEAST_CONFIDENCE or dict(ranking)["en"] < _ENGLISH_RULED_OUT


def _needs_no_check(text: str) -> bool:
    """Too short to tell, or plainly English. Most text is, and so never waits for the model."""
    words = _WORD.findall(text.lower())
    if not all(map(str.isascii, words)):
        return False
    common = sum(word in _COMMON_ENGLISH for word in words)
    return len(words) < _FEWEST_WORDS or common >= len(words) / 12


@cache
def _ranker() -> Callable[[str], list[tuple[str, float]]]:
    """Loaded at first need, since the model takes about a second and 80 MB."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    rank: Callable[[str], list[tuple[str, float]]] = identifier.rank
    return rank


def language_warnings(request: BaseModel) -> list[str]:
    fields = [field for field, text in _texts(request, "") if is_foreign(text)]
    if not fields:
        return []
    others = f" and {len(fields) - 1} more" if fields[1:] else ""
    return [f"Text that is not English is in {fields[0]}{others}. The models read only English."]


def _texts(value: object, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield path.removeprefix("."), value
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _texts(item, f"{path}[{index}]")
    elif isinstance(value, BaseModel):
        for name, item in value:
            if name not in ("model", "id"):
                yield from _texts(item, f"{path}.{name}")
