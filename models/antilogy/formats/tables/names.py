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
# Headings are mostly made of these words, and an answer such as "Terrible idea" has others.
_HEADING_WORDS = _USUAL | word_set(
    "additional age all and category citizen claim column comentario comentário commentaire "
    "commento concern customer date description detail document email employee ended entry "
    "explanation free full further general group id idea input issue item kind kommentar "
    "kommentare label name note objection open original other post proposal public quote raw "
    "reason remark replies reply representation resident respondent staff submission suggestion "
    "summary survey theme thought title topic transcript tweet type user verbatim view ward who "
    "antwort antworten avis meinung reactie respuesta réponse tekst testo texte texto"
)
_CODE = re.compile(r"\w+_\w+|[a-z]+[A-Z]\w*|[a-zA-Z]")
_SEPARATORS = re.compile(r"[\s_:-]")
# The language of a translated field, as in `body/en` or `body.pt-BR`.
_LOCALE = re.compile(r"[./](?!id$)[a-z]{2}(?:[-_][a-z]{2,4})?$")


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", for_encoder(name).casefold())


def squeezed(name: str) -> str:
    """Without case or separators, so that `StartDate` equals `Start Date`."""
    return _SEPARATORS.sub("", folded(name))


def is_usual(name: str) -> bool:
    """Whether text columns often go by this name."""
    return squeezed(_LOCALE.sub("", folded(name))).removesuffix("s") in _USUAL


def is_heading(name: str) -> bool:
    """Whether it is plainly a column's name, such as "Resident comments" or `free_text_1`."""
    words = re.findall(r"[^\W\d_]+", folded(name))
    are_known = all({word, word.removesuffix("s")} & _HEADING_WORDS for word in words)
    return (bool(words) and are_known) or bool(_CODE.fullmatch(name))


def is_usual_path(path: Sequence[str]) -> bool:
    """`attributes.comment` and `body.en` are usual. `body.translations.ca` is not."""
    return is_usual(path[-1]) or is_usual(".".join(path[-2:]))


def starts_with(name: str, start: str) -> bool:
    """Whether whole words start the name, so that `Q1` starts `Q1. Why?` but not `Q10. Why?`."""
    return bool(re.match(rf"{re.escape(folded(start))}(?![^\W_])", folded(name)))


def familiarity(cells: Iterable[Cell], expect: Sequence[str]) -> tuple[int, bool]:
    """How many of the expected names a row holds, and whether it holds a usual one."""
    names = {folded(cell) for cell in cells if isinstance(cell, str)} - {""}
    return len(names.intersection(map(folded, expect))), any(map(is_usual, names))


def is_familiar(cells: Iterable[Cell], expect: Sequence[str]) -> bool:
    return any(familiarity(cells, expect))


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
