"""Tells an entry in a list of references, whose title may read like a finding."""

import re
from collections.abc import Sequence

_HEADING = re.compile(
    r"\W*[\d.]*\s*(?:references?(?: cited| and notes)?|bibliograph\w+|bibliograf\w+|sources"
    r"|(?:works|literature) cited|further reading|literatur(?:verzeichnis)?|quellen|références"
    r"|referencias|riferimenti)\W*",
    re.IGNORECASE,
)
_YEAR_OR_LINK = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b|https?://|\bdoi:|\bin press\b")
# "Smith, J. A.," or "Smith JA,", followed by a second author or by the year in brackets.
_AUTHORS = re.compile(
    r"(?:\[\d+\]\s*)?[A-Z][\w'’-]+(?:,(?: ?[A-Z]\.)+,?| [A-Z]{1,3},)\s"
    r"(?:\((?:1[6-9]|20)\d\d|et al\b|(?:& |and )?[A-Z][\w'’-]+(?:, [A-Z]\.| [A-Z]{1,3}[,.]))"
)


def is_reference(text: str, headings: Sequence[str]) -> bool:
    """A heading alone does not do: "References" in a staff handbook is over ordinary prose."""
    is_listed = any(map(_HEADING.fullmatch, headings)) or _AUTHORS.match(text)
    return bool(is_listed and _YEAR_OR_LINK.search(text))
