"""Finds street addresses and postcodes. A street without a house number is no address."""

from collections.abc import Iterator

import regex

from antilogy.core.text import Span

_NAME = r"(?:\p{Lu}[\p{L}'’.-]{0,30}|\d{1,3}(?:st|nd|rd|th))"
_HOUSE = r"\d{1,5}(?:[-/]\d{1,4})?\p{L}?\b"
_FLAT = r"(?i:flat|apt\.?|apartment|unit|suite)\ \#?\d{1,4}(?:/\d{1,3})?\p{L}?\b"
_SURE_STREET = "street|st|road|rd|avenue|ave|lane|ln|crescent|terrace|boulevard|blvd|grove|gardens"
_STREET = rf"""{_SURE_STREET}|close|drive|dr|court|ct|place|pl|way|square|hill|row|walk|rise|view
    |park|green|mews|parade|circle|cir|trail|parkway|pkwy|highway|hwy|pike|loop|cottages|quay"""
_NOT_A_NAME = r"""(?!(?i:of|the|a|an|to|on|in|at|for|and|or|per|by|more|miles?|km|minutes?|mins?
    |years?|months?|days?|hours?|times|mph|lanes?|way|cars?|people|million|foot|feet|ft|am|pm)\b)"""
_SMALL_WORD = rf"{_NOT_A_NAME}[\p{{L}}'’]{{2,20}}"

_ENGLISH = rf"""
    (?!(?<=(?i:in|since|by|from)\ )(?:19|20)\d\d\b){_HOUSE},?
        \ (?:The\ |(?:{_NOT_A_NAME}{_NAME}\ ){{1,4}})(?=\p{{Lu}})(?i:{_STREET})\b
        (?:(?<=Road|Highway)\ \d{{1,3}}\b)?
  | (?<=(?i:\b(?:at|of|from|to|is|outside)|,|^)\ ?){_HOUSE},?\ (?!new\ )
        (?:{_SMALL_WORD}\ ){{1,2}}(?i:{_SURE_STREET})\b
  | (?<=(?i:(?:liv|resid)(?:e|es|ed|ing)\ (?:at|in)|address(?:\ is|:))\ )
        (?:(?i:number|no\.?)\ {_HOUSE}(?:\ {_NAME}){{0,3}} | {_HOUSE}(?:\ {_NAME}){{1,3}}
          | {_HOUSE}(?:\ the|\ {_SMALL_WORD}){{1,2}}\ (?i:{_STREET})\b)
  | (?i:p\.?\ ?o\.?\ box|postfach|apartado)\ \d{{1,6}}"""
_GERMAN = rf"""
    (?: \p{{Lu}}\p{{Ll}}{{2,20}}er\ (?:Stra(?:ß|ss)e|Str\.|Weg|Platz|Allee)
      | \p{{Lu}}[\p{{L}}-]{{2,40}}
            (?i:stra(?:ß|ss)e|str\.?|weg|gasse|platz|allee|damm|ufer|straat|laan|gracht|plein)
      | (?<=[\p{{Ll}},:]\ )(?:Am|An\ der|Im)\ \p{{Lu}}\p{{Ll}}{{2,20}}
    )(?:\ |(?<=\.))(?!\d{{4}}){_HOUSE}(?![.,]\d|\ ?(?:%|km|Euro|Uhr))"""
_FRENCH = rf"""
    {_HOUSE}(?:\ (?:bis|ter))?,?
    \ (?i:rue|avenue|av\.|boulevard|bd|chemin|impasse|allée|quai|place|route)
    \ (?:(?:de\ la|des?|du)\ |de\ l['’]|d['’])?
    (?:{_NAME}(?:\ {_NAME}){{0,2}}|(?<=rue\ (?:\p{{L}}{{2,3}}\ ){{0,2}})\p{{L}}{{3,20}})"""
_SPANISH = rf"""
    (?: (?i:calle|avenida|avda\.|plaza|paseo|camino|carrer|rua|viale|piazza|corso)\ | C/\ ?
      | [Vv]ia\ (?=\p{{Lu}}\p{{Ll}})
    )(?:(?:del?|la|l[oa]s|d[aoi]|{_NAME})\ ){{0,4}}{_NAME},?
    \ (?:n[.º°o]{{1,2}}\ ?|número\ )?{_HOUSE}"""
_ADDRESS = regex.compile(
    rf"""(?<![\w$£€.:-])(?:(?:{_FLAT}|(?:{_NAME}\ ){{1,2}}(?:Cottage|Farm|House|Lodge)),?\ )?
    (?:No\.\ )?(?:{_ENGLISH}|{_GERMAN}|{_FRENCH}|{_SPANISH})(?:\.?,?\ {_FLAT})?""",
    regex.VERBOSE,
)
_POSTCODE = regex.compile(
    r"""\b(?:
        [A-Z]{1,2}\d[A-Z\d]?\ ?\d[ABD-HJLNP-UW-Z]{2}                            # British.
      | [a-z]{1,2}\d[a-z\d]?\ \d(?!st|nd|rd|th)[abd-hjlnp-uw-z]{2}
      | [A-Z]\d[A-Z]\ ?\d[A-Z]\d                                                # Canadian.
      | [A-Z]\d\d\ (?=\w{0,3}\d)(?=\w{0,3}[A-Z])[A-Z\d]{4}                      # Irish.
      | (?<=\p{Ll},\ [A-Z]{2}\ )\d{5}(?:-\d{4})?                                # After a state.
      | (?<=\b(?i:zip|post\ ?code|postal|plz|postleitzahl|c\.?p\.?)(?:\ \p{Ll}{1,5}){0,4}:?\ )
            \d{4,5}(?:-\d{4})?
      | (?<=(?:\w,|\ (?:in|à|en))\ |^)\d{5}(?<!00)(?=\ \p{Lu}\p{Ll})            # Before a town.
    )\b""",
    regex.VERBOSE,
)
# What follows a street address: "…, 10115 Berlin", or "…, Dayton 45424".
_TOWN_AND_POSTCODE = regex.compile(
    rf"""[.,]{{0,2}}\s(?:in\ |{_NAME},?\ ){{0,4}}
    (?P<code>\d{{5}}(?:-\d{{4}})?|(?!19|20)\d{{4}}(?:\ [A-Z]{{2}})?)\b""",
    regex.VERBOSE,
)


def addresses(text: str) -> Iterator[tuple[Span, str]]:
    """Each with its kind. They may overlap."""
    for address in _ADDRESS.finditer(text):
        yield address.span(), "address"
        if town := _TOWN_AND_POSTCODE.match(text, address.end()):
            yield town.span("code"), "postcode"
    yield from ((postcode.span(), "postcode") for postcode in _POSTCODE.finditer(text))
