"""Finds what a comment quotes from an earlier e-mail or forum post."""

import re
from collections.abc import Iterator
from itertools import groupby

import quotequail

from antilogy.core.text import Span
from antilogy.text.courtesies import greeting_spans, signature_spans

# quotequail's patterns backtrack, so it is shown only a few short lines at a time.
_LONGEST_HEADER, _MOST_HEADERS = 300, 10
_LINE = re.compile(r"[^\r\n]+")
_MARKED = re.compile(r"\s*+(?:>|&gt;)(?![:._=]|-?[<(])")  # Not a face, such as ">:(".
_COMPARISON = re.compile(r"\s*+(?:>|&gt;)\s?[£$€]?\d++(?![.)]\s)")  # As in "> 50% of us".
_HEADER = re.compile(r"\s*+\*?[\w -]{1,20}:")
_RULE = re.compile(r"\s*+[-_]{3}")
_MAIL_DETAIL = re.compile(r"\d[:h]\d\d|\w@\w|\d{4}, [A-Z]")
_SAYS = re.compile(
    r"\b(?:wrote|writes|said|says|posted by|quote|schrieb|zitat|écrit|escribió|dijo|scritto)\b",
    re.IGNORECASE,
)
_OPENS_BYLINE = re.compile(r"(?i)quote from|originally posted by|zitat von")
_LONGEST_BYLINE = 5  # In words: "Originally posted by Jo Bloggs:".
_ANSWERS_WITHIN = re.compile(
    r"\b(?:answers|comments|replies|responses|antworten|réponses|respuestas)\b[^.\n]{0,30}"
    r"\b(?:below|in-?line|unten|ci-dessous|abajo)\b",
    re.IGNORECASE,
)
# Some exports join a mail's lines. These are the places where one may have begun.
_JOINED_LINE = re.compile(
    r" (?<=\S )[ ]*+(?=-{3,9} ?\w[\w ]{5,40}-{3}|(?:From|Von|De) ?: [^\n]{1,150}? "
    r"(?:Sent|Date|Gesendet|Envoyé|Enviado(?: el)?) ?: "
    r"|(?<=[.!?)] )(?:On|Am|Le|El) [^\n]{0,40}?\d:\d\d[^\n]{1,150}?"
    r"(?:wrote|schrieb [^\n:]{1,150}|a écrit\s|escribió):)"
)
# As they are when a forum's page is copied.
_COPIED_QUOTATION = re.compile(
    r"""^(?:\S{1,30}\ ){1,3}(?:
        wrote:\s{1,4}["“][^"”]{1,2000}["”](?=\s*?\n\s*\S)
      | said:\ ?↑?\r?\n(?s:.{1,2000}?)\nClick\ to\ expand\.\.\.
    )""",
    re.VERBOSE | re.MULTILINE,
)
_TAG = re.compile(r"\[(/?)quote\b[^\]\n]{0,200}\]|<(/?)blockquote\b[^>\n]{0,200}>", re.IGNORECASE)


def quoted_spans(text: str) -> Iterator[Span]:
    """They may overlap. A reply below or between marked quotations is not among them."""
    yield from _tagged(text)
    lines = [line for line in _LINE.finditer(text) if not line[0].isspace()]
    if joined := _JOINED_LINE.search(text):
        yield next((joined.start(), line.end()) for line in lines if line.end() > joined.start())
    if len(lines) > 1:
        yield from (quotation.span() for quotation in _COPIED_QUOTATION.finditer(text))
        yield from _quoted_lines(lines)


def _tagged(text: str) -> Iterator[Span]:
    """A tag that is never closed quotes nothing."""
    opened: list[int] = []
    for tag in _TAG.finditer(text):
        if not (tag[1] or tag[2]):
            opened.append(tag.start())
        elif opened:
            yield opened.pop(), tag.end()


def _quoted_lines(lines: list[re.Match[str]]) -> Iterator[Span]:
    texts = [" ".join(line[0].split()) for line in lines]
    text, marked = lines[0].string, _marked(texts)
    greeted = max((end for _, end in greeting_spans(text)), default=0)
    yield from (lines[number].span() for number in marked)
    number = 0
    while number < len(lines):
        end = number if number in marked else _header_end(texts, number, marked)
        if end == number:
            number += 1
            continue
        start, stop = lines[number].start(), lines[end - 1].end()
        # An unmarked message runs to the end. With no reply above it, it may be the comment.
        if end not in marked and text[greeted:start].strip():
            yield start, stop if _ANSWERS_WITHIN.search(text, 0, start) else lines[-1].end()
            return
        is_replied_to = end not in marked and _is_attribution(" ".join(texts[number:end]))
        yield start, stop + (_letter_length(text[stop:]) if is_replied_to else 0)
        number = end


def _letter_length(text: str) -> int:
    """Of a letter that opens the text, from its greeting to its signature, if a reply follows."""
    if not any(greeting_spans(text)):
        return 0
    _, end = next(signature_spans(text, has_footer=False), (0, 0))
    return end if text[end:].strip() else 0


def _marked(lines: list[str]) -> set[int]:
    """The lines that ">" marks as quoted, and not as a list or a comparison."""
    marked: set[int] = set()
    for is_marked, run in groupby(range(len(lines)), lambda n: bool(_MARKED.match(lines[n]))):
        numbers = list(run)
        before = lines[numbers[0] - 1] if numbers[0] else ""
        is_own = before.endswith(":") or all(_COMPARISON.match(lines[n]) for n in numbers)
        is_announced = before.endswith(":") and (_SAYS.search(before) or _is_attribution(before))
        if is_marked and len(numbers) < len(lines) and (is_announced or not is_own):
            marked.update(numbers)
    return marked


def _header_end(lines: list[str], first: int, marked: set[int]) -> int:
    """The line after those that introduce an earlier message, or `first` if none start there."""
    line = lines[first]
    if len(line) > _LONGEST_HEADER:
        return first
    if _is_attribution(line):
        return first + 1
    is_byline = len(line.split()) <= _LONGEST_BYLINE or _MAIL_DETAIL.search(line)
    if first + 1 in marked and _SAYS.search(line) and (is_byline or _OPENS_BYLINE.match(line)):
        return first + (line.endswith(":") or bool(_OPENS_BYLINE.match(line)))
    following = lines[first + 1] if first + 1 < len(lines) else ""
    is_wrapped = not _is_attribution(following) and following.endswith(":")
    if is_wrapped and _is_attribution(f"{line} {following}"):
        return first + 2
    start = first + bool(_RULE.match(line) or line.endswith(":"))
    end = start
    while end < min(len(lines), start + _MOST_HEADERS) and _HEADER.match(lines[end]):
        end += 1
    end = start + _known_headers(lines[start:end])
    if start == first:
        return end
    is_forward = not line.startswith("_") and _introduced(line) == "forward"
    return end if is_forward or (end > start and _RULE.match(line)) else first


def _known_headers(lines: list[str]) -> int:
    """How many of the lines are a mail's headers. "From: Leeds" and "To: York" are not."""
    lines = [line[:_LONGEST_HEADER].replace("Envoyé :", "Date:") for line in lines]
    if len(lines) < 2 or not _fields(lines[:2]):
        return 0
    found, whole = _fields(lines), "\n".join(lines)
    if "from" not in found or not ("subject" in found or "@" in whole or "Sent:" in whole):
        return 0
    return next(n for n in range(2, len(lines) + 1) if _fields(lines[:n]) == found)


def _fields(lines: list[str]) -> set[str]:
    found = quotequail.unwrap("\n".join(lines)) or {}
    return set() if "text_top" in found else found.keys() - {"type", "text"}


def _is_attribution(line: str) -> bool:
    """As in "On 3 March at 09:00, Jo wrote:". With only a day and month, it may be prose."""
    is_dated = line.endswith(":") and len(line) <= _LONGEST_HEADER and _MAIL_DETAIL.search(line)
    return bool(is_dated) and _introduced(line) == "reply"


def _introduced(line: str) -> str | None:
    """The kind of message that follows the line."""
    return (quotequail.unwrap(line) or {}).get("type")
