"""Notices text that is plainly not English. It keeps quiet when in doubt."""

import re
from collections.abc import Iterator

from pydantic import BaseModel

from antilogy.core.text import word_set

_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 2000
_LAST_LATIN = "\u024f"
_ENGLISH = word_set(
    "about and are at be because been but by can could from has have his if is it its more not of "
    "on our should than that the their there they this to we were what which will with would you"
)
# Common words of French, German, Spanish, Portuguese, Italian, Dutch, Polish, the Nordic languages,
# Turkish and Indonesian that are not also English.
_FOREIGN = word_set(
    "aber al att auch auf av avec bir bu ce ces che cette como con da dan dans das de dei del "
    "della dem der des det di doit du een ein eine el elle en es est esta está et för für gli het "
    "ich için ikke il ini inte ist itu jest la las le les los mais más mit muy nicht nie niet "
    "nous não och og oder ont para pas per più por pour que qui se sehr się sind sono sont sur są "
    "tidak um uma un una und une untuk ve voor vous werden wir wird y yang zijn zu är è é"
)


def is_foreign(text: str) -> bool:
    words = _WORD.findall(text[:_SAMPLE].lower())
    letters = "".join(words)
    if sum(letter > _LAST_LATIN for letter in letters) > max(1, len(letters) / 2):
        return True
    foreign, english = (sum(word in known for word in words) for known in (_FOREIGN, _ENGLISH))
    return foreign >= max(2, len(words) / 8) and foreign > 3 * english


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
