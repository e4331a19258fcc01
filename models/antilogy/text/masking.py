"""Puts a label, such as "[phone]", in place of each personal detail in a text."""

from typing import NamedTuple

import regex

from antilogy.text.addresses import addresses
from antilogy.text.identifiers import identifiers
from antilogy.text.names import name_spans

# Also as it is disguised from spammers: "jo (at) example dot org".
_EMAIL = regex.compile(
    r"""(?<![\w.+-])[\w.+'-]{1,64}+(?:
        (?:@|\ @\ |\ ?[(\[]at[)\]]\ ?)
            (?:[\w-]{1,63}+(?:\.|\ ?[(\[]dot[)\]]\ ?|\ dot\ )){1,5}\p{L}{2,20}\b
      | \ at\ (?:[\w-]{1,63}+\ dot\ ){1,3}\p{L}{2,3}\b
      | (?<=[._\d]\w*)\ at\ (?:[\w-]{1,63}+\.){1,3}(?:com|org|net|uk)\b
    )""",
    regex.VERBOSE | regex.IGNORECASE,
)
_UNBREAKABLE = str.maketrans("\u00a0\u202f\u2011", "  -")


class Detail(NamedTuple):
    start: int
    end: int
    kind: str


def personal_details(text: str, *, names: bool = True) -> list[Detail]:
    """In order. Those that overlap become one, of the kind that starts first."""
    text = text.translate(_UNBREAKABLE)
    found = [(email.span(), "e-mail") for email in _EMAIL.finditer(text)]
    if any(map(str.isdigit, text)):
        found += [*addresses(text), *identifiers(text)]
    if names:
        found += [(span, "name") for span in name_spans(text)]
    details: list[Detail] = []
    for (start, end), kind in sorted(found, key=lambda detail: detail[0][0]):
        if details and start < details[-1].end:
            details[-1] = details[-1]._replace(end=max(details[-1].end, end))
        else:
            details.append(Detail(start, end, kind))
    return details


def masked(text: str, *, names: bool = True, start: int = 0, end: int | None = None) -> str:
    """`text[start:end]`. The rest is read too, since a cut may fall inside a detail."""
    end = len(text) if end is None else end
    pieces = []
    for detail in personal_details(text, names=names):
        if detail.end > start and detail.start < end:
            pieces += [text[start : detail.start], f"[{detail.kind}]"]
            start = detail.end
    return "".join([*pieces, text[start:end]])
