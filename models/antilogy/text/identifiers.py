"""Finds birth dates, and phone, account and identity numbers.

A long number counts unless it reads as a figure or a date. It need not have a right check digit,
since a mistyped number still points to its owner.
"""

from collections.abc import Iterator
from string import ascii_uppercase

import regex
from phonenumbers import Leniency, PhoneNumberMatcher
from stdnum import iban
from stdnum.br import cpf
from stdnum.de import idnr
from stdnum.nl import bsn

from antilogy.core.text import Span

_MONTH = r"""(?i:j[äa]n|f[eé][bv]|m[aä]r|a[pbv]r|ma[yi]|ju[nli]|aug|a[og][ûo]|sep|o[ck]t|nov
    |d[eéi][cz]|ene)\p{L}{0,7}\.?"""
_DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
_NUMERIC_DATE = r"(?:\d\d?[./-]\ ?\d\d?[./-]\ ?(?:\d{4}|\d\d)|\d{4}-\d\d-\d\d)"
_DATE = rf"""(?:{_NUMERIC_DATE}
    |(?:{_DAY}\ (?:of\ |de\ )?{_MONTH}|{_MONTH}\ {_DAY})(?:,?\ (?:de\ )?(?:\d\d){{1,2}})?
    |{_MONTH}\ \d{{4}})(?!\d)"""
_BIRTH_DATE = regex.compile(
    rf"""\b(?i:born|birth(?:day|date)?|d\.?o\.?b|geb(?:oren|urtsdatum|urtstag)?|née?|naissance
            |nacid[oa]|nací|nació|nacimiento|nat[oa]\ il)\b[^\d\n!?]{{0,25}}?\b\K{_DATE}
      | \b{_DATE}(?=\ (?:in\ \w{{1,30}}\ )?geboren)
      | (?<=\p{{Lu}}\p{{Ll}}{{1,20}}\ \((?:b\.\ |\*)?){_NUMERIC_DATE}(?=\))     # After a name.
    """,
    regex.VERBOSE,
)

_GROUP = r"""(?:[A-Za-z]{0,12}+\d{6}[A-Za-z\d]{0,30}+ | [A-Z]{0,30}+\d[A-Z\d]{0,30}+(?![a-z])
    | [A-Z]{1,4}(?=[\ /-]\d))"""
_CODE = regex.compile(
    rf"""(?<![\p{{Latin}}\d+])(?:\+\ ?)?\(?{_GROUP}
    (?:(?:[./–-]|\ [/-]\ |\)?\ ?\(?){_GROUP}){{0,12}}+
    (?:-[A-Z]\b|\ [A-D]\b(?!\ \p{{Ll}}{{3}}))?""",
    regex.VERBOSE,
)
_LABEL = regex.compile(
    r"""\b(?:
        (?:account|acct|a/c|member(?:ship)?|customer|policy|patient|passport|licen[cs]e|tenancy
          |claim|case|card|student|badge|hospital|employee|phone)
            (?:\ (?:number|no|id|ref(?:erence)?|end(?:s|ing))|(?=\ ?\#))
      | ref(?:erence)? | id | nhs\ (?:number|no) | ssn | pin | iban | sort\ code | plate | tel
      | phone | mobile | cell | ext | (?:call|ring|text)\ (?:me|us) | dni | teléfono | tél
      | telefon | \w{3,20}nummer | numéro
    )[ .:\#]{1,3}(?:(?:number|no|is|was|in|on|at|ist|est|es)[ .:\#]{1,3}){0,3}\Z""",
    regex.VERBOSE | regex.IGNORECASE,
)
_YEAR = r"(?:1[89]|20)\d\d"
_THOUSANDS = r"[1-9]\d{0,2}(?:[. ]\d{3}){1,3}"
_FIGURE = regex.compile(
    rf"""(?:[A-Z]{{1,4}}\ )?\(?(?:(?:
        {_NUMERIC_DATE} | {_YEAR}(?:[/–-]\d\d)? | {_THOUSANDS} | (?!0\d\d)\d{{1,6}}\.\d++
      | [1-9]\d{{0,3}}0\ ?[–-]\ ?[1-9]\d*0 | [1-9]\d*000\p{{Ll}}*
    )[KM]?(?:[ /–()-]{{1,3}}|\Z))+""",
    regex.VERBOSE,
)
_CURRENCY_BEFORE = regex.compile(r"\p{Sc} ?\Z")
_UNIT_AFTER = regex.compile(r" ?(?:[\p{Sc}%](?!\d)|(?i:euros?|dollars|pounds|francs|people)\b)")
_NUMBER_PLATE = regex.compile(r"\b[A-Z]{2}\d\d [A-Z]{3}\b")
_PHONE_REGIONS = ("GB", "US", "DE", "FR", "ES")
_LONGEST_LABEL = 60
_FEWEST_DIGITS, _FEWEST_WITH_LETTERS, _FEWEST_LABELLED, _FEWEST_GROUPED = 7, 6, 4, 9


def identifiers(text: str) -> Iterator[tuple[Span, str]]:
    """Each with its kind. They may overlap."""
    yield from ((date.span(), "birth date") for date in _BIRTH_DATE.finditer(text))
    yield from ((plate.span(), "number") for plate in _NUMBER_PLATE.finditer(text))
    yield from (
        (code.span(), _kind(code[0])) for code in _CODE.finditer(text) if _is_personal(code)
    )


def _is_personal(match: regex.Match[str]) -> bool:
    code, text = match[0], match.string
    digits = sum(map(str.isdigit, code))
    before = text[max(0, match.start() - _LONGEST_LABEL) : match.start()]
    is_amount = _CURRENCY_BEFORE.search(before) or _UNIT_AFTER.match(text, match.end())
    if digits < _FEWEST_LABELLED or is_amount:
        return False
    number = code.lstrip(ascii_uppercase + " ")  # The capitals of "SSN 219" are its label.
    if _LABEL.search(before + code.removesuffix(number)):
        return not regex.fullmatch(_YEAR, number)
    if _FIGURE.fullmatch(code):
        return digits >= _FEWEST_GROUPED and _only_looks_like_thousands(number)
    return digits >= (_FEWEST_WITH_LETTERS if any(map(str.isalpha, code)) else _FEWEST_DIGITS)


def _only_looks_like_thousands(number: str) -> bool:
    """Spain writes phone numbers, and several countries identity numbers, as "612 345 678"."""
    if number.endswith("000") or not regex.fullmatch(rf"{_THOUSANDS}(?:-\d\d)?", number):
        return False
    return " " in number or _is_phone(number) or any(n.is_valid(number) for n in (bsn, cpf, idnr))


def _kind(code: str) -> str:
    return "account" if iban.is_valid(code) else "phone" if _is_phone(code) else "number"


def _is_phone(code: str) -> bool:
    """With a dialling prefix, its length is enough. Without one, it must be a number in use."""
    is_dialled = code[0] in "+0("
    if code.isupper() or (code.isdigit() and not is_dialled):
        return False
    leniency = Leniency.POSSIBLE if is_dialled else Leniency.VALID
    return any(PhoneNumberMatcher(code, region, leniency).has_next() for region in _PHONE_REGIONS)
