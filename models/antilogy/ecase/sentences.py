"""Splits text into sentences, with exact offsets.

nupunkt decides most full stops. The rules here cover what it was not trained on: writing in lower
case, missing spaces, and citations with their marks and abbreviations.
"""

import re
import threading
from collections.abc import Iterable
from itertools import pairwise

import nupunkt

from antilogy.core.text import Span, is_blank, trimmed, word_set
from antilogy.ecase.layout import ITEM, OPENERS, blocks
from antilogy.ecase.lists import inline_numbering, line_numbering

_CLOSERS = "\"'”’)\\]"
_CITATION = r"""
    (?:\[[\d,;\s–-]{1,400}+\] | \[\^\w{1,40}\] | \[(?:[a-z]|[a-z ]{1,30}\ needed|note\ \d+)\]
      | ,(?=\[\d)){1,40}+
  | \(\d{1,3}(?:[,–-]\ ?\d{1,3}){0,40}\)(?=\s|\Z)
  | ⁽?[⁰¹²³⁴⁵⁶⁷⁸⁹†‡]++(?:[,⁻–-]\ ?[⁰¹²³⁴⁵⁶⁷⁸⁹]++){0,40}+⁾?
  | (?<![\d\s]\.)(?P<figures>\d{1,3}(?:[,–-]\d{1,3}){0,40})(?=\s+["'“‘]?[A-Z]|\s*\Z)
"""
_STOP = re.compile(rf"(?<![.?!…])[.?!…]++[{_CLOSERS}]*+(?P<citation>{_CITATION})?", re.VERBOSE)
# Signs, in the unspaced text on either side of a stop, that it is part of an address or of code.
_ADDRESS_BEFORE = re.compile(r"(?:[@_=`\\]|://|www\.|\bwww\Z|(?<!\S)/)\S*\Z")
_ADDRESS_AFTER = re.compile(r"\w*(?:[@_=`(/]|\.[a-z\d])|(?i:com|edu|gov|io|js|net|org)\b")
_LAST_WORDS = re.compile(r"(?:(\w+)\s+)?([\w.&'’]*)\Z")
_NEXT_WORD = re.compile(r"\s*+[\"'“‘(\[]*+(\w*)")
_SYMBOLS = re.compile(r"(?:[ ]?[\u2600-\u27bf\U0001f000-\U0001faff\ufe0f\u200d]++)++")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)*[^\W\d]")
_WIDE_STOP = re.compile("[。？！]+[」』”）]*")

_LEADS_ON = word_set("cf dr e.g eg i.e ie messrs mr mrs ms mt prof rev sen st v viz vs")
_LEADS_TO_NUMBER = word_set(
    "alg app approx art arts ca ch chap col def eq eqn eqs fig figs max min no nos nr p para paras "
    "pp pt ref refs sec sect tab thm vol jan feb mar apr jun jul aug sep sept oct nov dec"
)
_MAY_END = word_set(
    "al approx ave co corp dept esp est etc excl govt hr hrs inc incl jr lb lbs ltd max min misc "
    "oz rd resp sq sr yr yrs"
)
# A single letter after one of these is a label, and not somebody's initial.
_TAKES_LETTER = word_set(
    "annex appendix arm block building category class exhibit factor figure gate grade group "
    "hepatitis model option part phase plan platform room schedule section series site table team "
    "type unit vitamin ward zone"
)
_NUPUNKT_LOCK = threading.Lock()  # Or every thread of a first burst would load its own model.


def sentence_spans(text: str) -> list[Span]:
    """Spans in order, which between them hold everything but white space."""
    ends = []
    for start, end in blocks(text):
        item = ITEM.match(text, start, end)
        body = item.end() if item else start
        ends += [body + offset for offset in _ends(text[body:end])] + [end]
    inline = inline_numbering(text)
    spans = spans_between(text, sorted([0, *ends, *(start for start, _ in inline)]))
    return _with_numbers_attached(spans, {*inline, *line_numbering(text)})


def _with_numbers_attached(spans: list[Span], numbers: set[Span]) -> list[Span]:
    """A list item's number is not a sentence of its own."""
    attached: list[Span] = []
    for before, (start, end) in zip([None, *spans], spans, strict=False):
        attached.append((attached.pop()[0] if before in numbers else start, end))
    return attached


def spans_between(text: str, cuts: Iterable[int]) -> list[Span]:
    spans = (trimmed(text, start, end) for start, end in pairwise(cuts))
    return [(start, end) for start, end in spans if not is_blank(text[start:end])]


def _ends(block: str) -> list[int]:
    stops = list(_STOP.finditer(block))
    flat = re.sub(r"\s", " ", block)
    with _NUPUNKT_LOCK:
        nupunkt.load("default")
    suggested = {trimmed(flat, *span)[1] for span in nupunkt.sent_spans(flat)} if stops else set()
    ends = {stop.end() for stop in _WIDE_STOP.finditer(block)}
    for stop in stops:
        if _is_end(block, stop, suggested=stop.end() in suggested):
            symbols = _SYMBOLS.match(block, stop.end())
            ends.add(symbols.end() if symbols else stop.end())
    return sorted(ends)


def _is_end(block: str, stop: re.Match[str], *, suggested: bool) -> bool:
    previous, word = _LAST_WORDS.findall(block[max(0, stop.start() - 40) : stop.start()])[0]
    after = _NEXT_WORD.match(block, stop.end())
    next_word = after[1] if after else ""
    follower = block[stop.end() : stop.end() + 1]
    if stop["citation"]:
        return follower not in tuple(",;:.") and _is_cited_end(word, stop, next_word)
    if follower.strip() and not _SYMBOLS.match(follower):
        glued = follower.isalpha() and not _is_in_address(block, stop)
        return glued and _is_glued_end(previous, word.rpartition(".")[2], stop[0], next_word)
    if stop[0] == ".":
        if len(word) == 1 and previous.lower() in _TAKES_LETTER:
            return not next_word[:1].islower()
        return _is_full_stop(word, next_word, suggested=suggested)
    # After a closing quote, an ellipsis or a detached mark, lower case carries the sentence on.
    plain = stop[0][0] in "?!" and stop[0][-1] in "?!" and bool(word)
    return plain or not next_word[:1].islower()


def _is_cited_end(word: str, stop: re.Match[str], next_word: str) -> bool:
    """A citation mark follows the stop. Plain figures may instead be as in "No.10" or "Fig.3"."""
    if (
        stop["figures"]
        and stop[0][0] == "."
        and stop[0][1].isdigit()
        and _may_be_abbreviation(word)
    ):
        return False
    return not next_word[:1].islower()


def _is_in_address(block: str, stop: re.Match[str]) -> bool:
    before = _ADDRESS_BEFORE.search(block, max(0, stop.start() - 100), stop.start())
    return bool(before or _ADDRESS_AFTER.match(block, stop.end(), stop.end() + 100))


def _is_glued_end(previous: str, word: str, stop: str, next_word: str) -> bool:
    """No space follows. That is a typing slip, or else an abbreviation or the name of a file."""
    is_number = word.isdigit() and not previous  # As in "1.It is cheap".
    if is_number or len(word) == 1:
        return False
    if stop != ".":
        return next_word.istitle()
    if word.lower() in _LEADS_ON:
        return False
    if next_word.istitle():
        is_initial = len(next_word) == 1 and next_word != "A"
        return next_word in OPENERS or not (is_initial or _may_be_abbreviation(word))
    if _may_be_abbreviation(word) or not (previous and word.isalpha()):
        return False
    if next_word.isupper():
        return previous.isupper() and word.isupper() and len(next_word) > 1
    # Words of two letters are also the ends of addresses, such as ".it" and ".in".
    return next_word.title() in OPENERS and (len(next_word) != 2 or next_word == "we")


def _may_be_abbreviation(word: str) -> bool:
    known = any(word.lower() in listed for listed in (_LEADS_ON, _LEADS_TO_NUMBER, _MAY_END))
    return known or bool(_INITIALS.fullmatch(word)) or (word.istitle() and len(word) <= 4)


def _is_full_stop(word: str, next_word: str, *, suggested: bool) -> bool:
    lower = word.lower()
    if lower in _LEADS_ON:
        return False
    if lower in _LEADS_TO_NUMBER and not (next_word.isalpha() and len(next_word) > 1):
        return next_word in OPENERS
    if _INITIALS.fullmatch(word):
        return next_word in OPENERS
    if lower in _MAY_END:
        return next_word in OPENERS or (suggested and next_word.istitle())
    # nupunkt, trained on legal text, takes many ordinary words for abbreviations.
    return suggested or next_word in OPENERS or not word.istitle() or len(word) > 4
