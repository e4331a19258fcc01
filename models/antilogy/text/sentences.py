"""Splits text into sentences, with exact offsets.

nupunkt decides most full stops. The rules here cover what it was not trained on: writing in lower
case, missing spaces, citations with their marks and abbreviations, and other languages.
"""

import re
import threading
from collections.abc import Iterable
from itertools import pairwise

import nupunkt

from antilogy.core.text import Span, is_blank, trimmed, word_set
from antilogy.text.conventions import ENGLISH, LETTER, Conventions, conventions_of
from antilogy.text.layout import ITEM, blocks
from antilogy.text.lists import inline_numbering, line_numbering
from antilogy.text.scripts import CLOSER, unspaced_letters

_CITATION = r"""
    (?:\[[\d,;\s–-]{1,400}+\] | \[\^\w{1,40}\] | \[(?:[a-z]|[a-z ]{1,30}\ needed|note\ \d+)\]
      | ,(?=\[\d)){1,40}+
  | \(\d{1,3}(?:[,–-]\ ?\d{1,3}){0,40}\)(?=\s|\Z)
  | ⁽?[⁰¹²³⁴⁵⁶⁷⁸⁹†‡]++(?:[,⁻–-]\ ?[⁰¹²³⁴⁵⁶⁷⁸⁹]++){0,40}+⁾?
  | (?<![\d\s]\.)(?P<figures>\d{1,3}(?:[,–-]\d{1,3}){0,40})(?=\s+["'“‘]?[A-Z]|\s*\Z)
"""
_STOP = re.compile(rf"(?<![.?!…])[.?!…]++{CLOSER}*+(?P<citation>{_CITATION})?", re.VERBOSE)
# Signs, in the unspaced text on either side of a stop, that it is part of an address or of code.
_ADDRESS_BEFORE = re.compile(r"(?:[@_=`\\]|://|www\.|\bwww\Z|(?<!\S)/)\S*\Z")
_ADDRESS_AFTER = re.compile(r"\w*(?:[@_=`(/]|\.[a-z\d])|(?i:com|edu|gov|io|js|net|org)\b")
_LAST_WORDS = re.compile(rf"(?:(\w+)\s+)?((?:{LETTER}|[.&'’])*)\Z")
_NEXT_WORD = re.compile(r"\s*+(?:«\s|[\"'“‘„«»¿¡(\[])*+(\w*)")
_SYMBOLS = re.compile(r"(?:[ ]?[\u2600-\u27bf\U0001f000-\U0001faff\ufe0f\u200d]++)++")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)*[^\W\d]")
_ORDINAL = re.compile(r"\d{1,3}|\d\d?\.\d\d?|[IVX]{2,5}")
_SECOND_ORDINAL = re.compile(r"\d\.(?:\s[a-z]{1,4}\s|\s?[/–-]\s?)\d+\Z")  # As in "3. und 4."
_STREET = re.compile(r"str\Z")  # As in "Hauptstr. 5".
_FURTHER_MARK = re.compile(r"\s[?!]")
_INVERTED_MARK = re.compile(r"\s*+[¿¡]")
_OTHER_STOPS = "。｡？！।॥؟۔"
# These end a sentence with or without a space, and no abbreviation has them.
_SCRIPT_STOP = re.compile(
    rf"""
    (?: ॥\ ?\d{{1,3}}\ ?॥                       # The number of a verse.
      | (?<![{_OTHER_STOPS}])[{_OTHER_STOPS}]++[?!]*+
      | (?<=[\u3040-\u9fff])．
      | (?<=[\u0900-\u0963])\ ?\|++             # Typed for a danda.
    ){CLOSER}*+
    (?![，、；：》،,;:]|(?<=[」』”）])[的とっ])     # A quotation or a title within a sentence.
    """,
    re.VERBOSE,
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
    ends, usual = [], conventions_of(text)
    for start, end in blocks(text):
        item = ITEM.match(text, start, end)
        body = item.end() if item else start
        block = text[body:end]
        ends += [body + offset for offset in _ends(block, conventions_of(block, usual))] + [end]
    inline = inline_numbering(text, usual)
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


def _ends(block: str, language: Conventions) -> list[int]:
    stops = list(_STOP.finditer(block))
    flat = re.sub(r"\s", " ", block)
    with _NUPUNKT_LOCK:
        nupunkt.load("default")
    suggested = {trimmed(flat, *span)[1] for span in nupunkt.sent_spans(flat)} if stops else set()
    ends = [stop.end() for stop in _SCRIPT_STOP.finditer(block)]
    ends += [s.end() for s in stops if _is_end(block, s, language, suggested=s.end() in suggested)]
    return sorted({found.end() if (found := _SYMBOLS.match(block, end)) else end for end in ends})


def _is_end(block: str, stop: re.Match[str], language: Conventions, *, suggested: bool) -> bool:
    previous, word = _LAST_WORDS.findall(block[max(0, stop.start() - 40) : stop.start()])[0]
    after = _NEXT_WORD.match(block, stop.end())
    next_word = after[1] if after else ""
    follower = block[stop.end() : stop.end() + 1]
    if stop["citation"]:
        return follower not in tuple(",;:.") and _is_cited_end(word, stop, next_word, language)
    if _INVERTED_MARK.match(block, stop.end()):
        return word.lower() not in language.leads_on
    if follower.strip() and not _SYMBOLS.match(follower):
        if not follower.isalpha() or _is_in_address(block, stop):
            return False
        return _is_glued_end(previous, word.rpartition(".")[2], stop[0], next_word, language)
    if stop[0].rstrip("\u200e\u200f") == ".":
        if len(word) == 1 and previous.lower() in _TAKES_LETTER:
            return not next_word[:1].islower()
        if language.has_ordinal_stops and _ORDINAL.fullmatch(word):
            if _SECOND_ORDINAL.search(block, max(0, stop.start() - 12), stop.start()):
                return next_word in language.openers
            return _is_end_after_number(previous, next_word, language)
        return _is_full_stop(word, next_word, language, suggested=suggested)
    if language.spaces_marks and _FURTHER_MARK.match(block, stop.end()):
        return False
    # After a closing quote, an ellipsis or a detached mark, lower case carries the sentence on.
    plain = stop[0][0] in "?!" and stop[0][-1] in "?!" and (bool(word) or language.spaces_marks)
    return plain or not next_word[:1].islower()


def _is_end_after_number(previous: str, next_word: str, language: Conventions) -> bool:
    """The stop may instead make an ordinal of the number."""
    if language.is_ordinal_between(previous, next_word):
        return False
    return next_word in language.openers or (bool(previous) and next_word[:1].isupper())


def _is_cited_end(word: str, stop: re.Match[str], next_word: str, language: Conventions) -> bool:
    """A citation mark follows the stop. Plain figures may instead be as in "No.10" or "Fig.3"."""
    if (
        stop["figures"]
        and stop[0][0] == "."
        and stop[0][1].isdigit()
        and _may_be_abbreviation(word, language)
    ):
        return False
    return not next_word[:1].islower()


def _is_in_address(block: str, stop: re.Match[str]) -> bool:
    before = _ADDRESS_BEFORE.search(block, max(0, stop.start() - 100), stop.start())
    return bool(before or _ADDRESS_AFTER.match(block, stop.end(), stop.end() + 100))


def _is_glued_end(
    previous: str, word: str, stop: str, next_word: str, language: Conventions
) -> bool:
    """No space follows. That is a typing slip, or else an abbreviation or the name of a file."""
    is_number = word.isdigit() and not previous  # As in "1.It is cheap".
    if unspaced_letters(next_word[:1]):
        return stop[0] in "?!" or (stop == "." and bool(unspaced_letters(word[-1:])))
    if is_number or len(word) == 1:
        return False
    if stop != ".":
        is_caseless = next_word.lower() == next_word.upper()
        return next_word.istitle() or (is_caseless and stop[0] in "?!")
    if word.lower() in language.leads_on:
        return False
    if word.isdigit() and language.is_ordinal_between(previous, next_word):
        return False
    if next_word.istitle():
        is_initial = len(next_word) == 1 and next_word != "A"
        return next_word in language.openers or not (
            is_initial or _may_be_abbreviation(word, language)
        )
    if _may_be_abbreviation(word, language) or not (previous and word.isalpha()):
        return False
    if next_word.isupper():
        return previous.isupper() and word.isupper() and len(next_word) > 1
    # Words of two letters are also the ends of addresses, such as ".it" and ".in".
    return next_word.title() in language.openers and (len(next_word) != 2 or next_word == "we")


def _may_be_abbreviation(word: str, language: Conventions) -> bool:
    is_short_name = word.istitle() and len(word) <= 4
    return language.is_abbreviation(word) or bool(_INITIALS.fullmatch(word)) or is_short_name


def _is_full_stop(word: str, next_word: str, language: Conventions, *, suggested: bool) -> bool:
    lower, opens = word.lower(), next_word in language.openers
    if lower in language.leads_on:
        return False
    if lower in language.leads_to_number and not (next_word.isalpha() and len(next_word) > 1):
        return opens
    if _INITIALS.fullmatch(word) and not unspaced_letters(word):
        return opens
    if language is not ENGLISH:  # nupunkt knows no other, and German capitalises its nouns.
        return opens or not (lower in language.may_end or _STREET.search(word))
    if lower in language.may_end:
        return opens or (suggested and next_word.istitle())
    # nupunkt, trained on legal text, takes many ordinary words for abbreviations.
    return suggested or opens or not word.istitle() or len(word) > 4
