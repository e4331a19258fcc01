"""Finds what surrounds a letter's text: its greeting, its close and its signature.

The phrases are model-written, for English, German, French and Spanish, with a few in Italian and
Dutch. Whatever might be a point of the writer's is left alone.
"""

import re
from collections.abc import Iterator

import regex

from antilogy.core.text import Span, word_set
from antilogy.text.lexicon import given_names
from antilogy.text.masking import personal_details
from antilogy.text.names import name_spans

_ADDRESSEE = r"""(?:
    (?i:(?:mrs?|ms|dr|cllr|prof|mme|sra?)\b\.?)
  | (?i:all|there|everyone|team|sirs?|madam|or|and|at|the|of|council(?:l?ors?)?|members?|committee
      |officers?|planning|colleagues|residents?|zusammen|damen|und|herren|madame|monsieur|mesdames
      |messieurs|et|l[ea]|à|a|tous|todos|señor(?:a|es|as)?|y|o)\b
  | (?!(?:God|Lord|No|Not|Yes|Stop)\b)\p{Lu}\p{Ll}[\p{L}'’-]{0,30}+ | \p{Lu}\. | @\w{1,30}+ | [/&]
)"""
_GREETING = regex.compile(
    rf"""\s*+(?:
        (?i:dear|sehr\ geehrter?|lieber?|ch[eè]re?s?|estimad[oa]s?(?:/as?)?|muy|gentil[ei]|geachte
          |to\ the(?=[^\n]{{1,60}}[:,]\r?\n))
            (?:\ ?{_ADDRESSEE}){{1,8}}
      | (?i:hi|hello|hey|greetings|good\ (?:morning|afternoon|evening)|to\ whom\ it\ may\ concern
          |hallo|guten\ (?:tag|morgen|abend)|bonjour|bonsoir|hola|buenos\ días|buenas\ tardes
          |buongiorno|sirs?(?=,)|madame,\ monsieur|mesdames,\ messieurs|madame|monsieur)\b
            (?:\ ?{_ADDRESSEE}){{0,8}}
    )\ *+(?:[,:!.]++|[-–—]\s|(?=[\r\n]))""",
    regex.VERBOSE,
)
_FORMAL_CLOSE = r"""
    (?:with\ )?(?:(?:kind(?:est)?|best|warm(?:est)?)\ )?regards | (?:with\ )?best\ wishes
  | yours\ (?:sincerely|faithfully|truly) | sincerely(?:\ yours)? | all\ the\ best
  | respectfully(?:\ submitted|\ yours)?
  | thank\ you\ for\ your\ (?:time|attention|consideration)(?:\ and\ \w{4,13})?
  | i\ look\ forward\ to\ (?:hearing\ from\ you|your\ (?:reply|response))
  | (?:mit\ )?(?:(?:freundliche|beste|herzliche|viele|liebe|schöne)[nm]?\ )?
        gr(?:ü|ue|u)(?:ß|ss)(?:en?)?(?:\ aus\ \w{2,20})?
  | mfg | hochachtungsvoll | (?:bien\ |très\ )?cordialement | bien\ à\ vous
  | (?:sincères\ |meilleures\ )?salutations(?:\ distinguées)?
  | (?:veuillez|je\ vous\ prie\ d['’e]\ ?)\ ?(?:agréer|recevoir|croire)[^.\n]{0,120}
        (?:salutations|sentiments|considération)(?:\ \w{1,14}){0,3}
  | (?:muy\ )?atentamente | (?:reciban?\ )?un\ (?:cordial\ )?saludo | saludos(?:\ cordiales)?
  | cordialmente | (?:cordiali|distinti)\ saluti | met\ vriendelijke\ groet(?:en)?
"""
# These may be all of a sentence, perhaps a sarcastic one, so they close only before a name.
_PLAIN_CLOSE = r"""
    (?:many\ |with\ )?thanks(?:\ again|\ in\ advance)? | thank\ you | cheers | best(?=,) | yours
  | signed | danke | vielen\ dank | merci(?:\ d['’]avance)? | (?:muchas\ )?gracias | lg | vg
"""
_CLOSE = regex.compile(
    rf"(?:(?P<formal>(?:(?:{_FORMAL_CLOSE})\b(?:\ /\ )?){{1,3}})"
    rf"|(?:--|{_PLAIN_CLOSE})(?=[,.!]|\s*+\Z))[,.!\s]*+",
    regex.VERBOSE | regex.IGNORECASE,
)
_POSTSCRIPT = r"(?:P\.? ?){1,2}[SD]\b|N\.?B\b|(?i:p\.?s|edit|update)[.:]"
_IS_POSTSCRIPT = regex.compile(_POSTSCRIPT)
# A line, or a part of one that would have been a line had the breaks been kept.
_BREAK = re.compile(rf"\r|\n| (?={_POSTSCRIPT})|[.!?] ++(?=(?ix:{_FORMAL_CLOSE}|{_PLAIN_CLOSE})\b)")
_WORD = regex.compile(r"\p{L}[\p{L}'’]*+")
_CONNECTIVES = word_set("of for and the on at behalf de del la le du des von van der und für y et")
_OPINION_WORDS = word_set(
    "i we my no not yes please against object oppose opposed support agree disagree stop save keep "
    "option idea is are should must but why nein nicht ja ich wir non oui pas je nous contre sí"
)
_COMPANY_DETAILS = regex.compile(
    r"(?i)\b(?:(?:registered|company|charity) (?:office|n[ou]\w*)|HRB|USt-IdNr|SIRET)\b[.: ]{1,3}\w"
)
_LONGEST_SIGNATURE_LINE, _MOST_NAME_WORDS, _MOST_TITLE_WORDS = 200, 4, 8


def greeting_spans(text: str) -> Iterator[Span]:
    """There may be two, as in "Hello, dear councillors"."""
    end = 0
    while greeting := _GREETING.match(text, end):
        yield greeting.span()
        end = greeting.end()


def signature_spans(text: str, *, has_footer: bool) -> Iterator[Span]:
    """Each close with the name and address under it, and a name that ends the text without one."""
    lines = list(_lines(text))
    number = 1
    while number < len(lines):
        start, end = lines[number]
        close = _CLOSE.match(text, start, end)
        if close and (close.end() == end or _is_name(text[close.end() : end])):
            last = _signature_end(text, lines, number, is_signed=close.end() < end)
            if close["formal"] or last > number or close.end() < end or text[end - 1] == ",":
                yield start, lines[last][1]
                number = last
        number += 1
    yield from _bare_signature(text, lines, has_footer=has_footer)


def _lines(text: str) -> Iterator[Span]:
    start = 0
    for end in (*(found.end() for found in _BREAK.finditer(text)), len(text)):
        if line := text[start:end].strip():
            first = text.index(line[0], start)
            yield first, first + len(line)
        start = end


def _signature_end(text: str, lines: list[Span], last: int, *, is_signed: bool) -> int:
    """Right under the name, any short phrase is taken for a job title or a part of the address."""
    for number in range(last + 1, len(lines)):
        line = text[slice(*lines[number])]
        is_adjacent = text.count("\n", lines[last][1], lines[number][0]) < 2
        is_detail = (is_adjacent and _is_title(line)) or _COMPANY_DETAILS.search(line)
        if not (_is_name(line) or (is_signed and is_detail)):
            break
        last, is_signed = number, True
    return last


def _bare_signature(text: str, lines: list[Span], *, has_footer: bool) -> Iterator[Span]:
    """After a finished sentence, a name, perhaps with an address."""
    first = len(lines)
    while first > 1 and _is_name_line(text[slice(*lines[first - 1])]):
        first -= 1
    if first >= len(lines):
        return
    (_, before), (start, end) = lines[first - 1 : first + 1]
    is_apart = text.count("\n", before, start) > 1 and text[before - 1] not in ":,"
    if not (is_apart or text[before - 1] in ".!"):
        return
    name, block = text[start:end], text[start : lines[-1][1]]
    details = {detail.kind for detail in personal_details(block, names=False)}
    is_named = 1 < len(name.split()) <= _MOST_NAME_WORDS and not re.search(r"\d|\.\Z", name)
    if details & {"phone", "e-mail"} or (is_named and (details or has_footer or name_spans(name))):
        yield start, lines[-1][1]


def _is_name(line: str) -> bool:
    """After a close, a given name needs no capital."""
    words = line.split()
    return _is_name_line(line) or (
        len(words) <= 2 and words[0] in given_names() and _is_title(line)
    )


def _is_name_line(line: str) -> bool:
    """A name, an organisation, an address or a number: capitalised words that state no opinion."""
    if len(line) > _LONGEST_SIGNATURE_LINE or _IS_POSTSCRIPT.match(line):
        return False
    details = personal_details(line, names=False)
    for start, end, _ in reversed(details):
        line = line[:start] + line[end:]
    words = [word for word in _WORD.findall(line) if word not in _CONNECTIVES]
    small = sum(word.islower() for word in words)
    is_opinion = line.endswith(("!", "?")) or _has_opinion_word(words)
    return bool(words or details) and small <= len(details) and not is_opinion


def _is_title(line: str) -> bool:
    words = _WORD.findall(line)
    is_sentence = line.endswith((".", "!", "?")) or _has_opinion_word(words)
    return len(words) <= _MOST_TITLE_WORDS and not is_sentence and not _IS_POSTSCRIPT.match(line)


def _has_opinion_word(words: list[str]) -> bool:
    return not _OPINION_WORDS.isdisjoint(map(str.lower, words))
