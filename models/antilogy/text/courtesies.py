"""Finds what surrounds a letter's text: its greeting, close, signature and legal footer.

The phrases are model-written, for English, German, French and Spanish, with a few in Italian and
Dutch. Whatever might be a point of the writer's is left alone.
"""

import re
from collections.abc import Iterator

import regex

from antilogy.core.text import Span, word_set
from antilogy.text.masking import personal_details
from antilogy.text.names import name_spans

_ADDRESSEE = r"""(?:
    (?i:(?:mrs?|ms|dr|cllr|prof|mme|sra?)\b\.?)
  | (?i:all|there|everyone|team|sirs?|madam|or|and|the|of|council(?:l?ors?)?|members?|committee
      |officers?|planning|colleagues|zusammen|damen|und|herren|madame|monsieur|mesdames|messieurs
      |et|l[ea]|à|a|tous|todos|señor(?:a|es|as)?|y|o)\b
  | (?!(?:God|Lord|No|Not|Yes|Stop)\b)\p{Lu}\p{Ll}[\p{L}'’-]{0,30}+ | \p{Lu}\. | @\w{1,30}+ | [/&]
)"""
_GREETING = regex.compile(
    rf"""\s*+(?:
        (?i:dear|sehr\ geehrter?|lieber?|ch[eè]re?s?|estimad[oa]s?(?:/as?)?|muy|gentil[ei]|geachte)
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
        gr(?:ü|ue|u)(?:ß|ss)(?:en?)?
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
    rf"(?:(?P<formal>(?:{_FORMAL_CLOSE})\b)|(?:--|{_PLAIN_CLOSE})(?=[,.!]|\s*+\Z))[,.!\s]*+",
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
    "option idea is are should must nein nicht ja ich wir non oui pas je nous contre sí contra"
)
_LONGEST_SIGNATURE_LINE, _MOST_NAME_WORDS, _MOST_TITLE_WORDS = 200, 4, 8

_SENTENCE = regex.compile(r"\S(?:[^.!?\n]|[.!?](?=\S)|\n(?![ \t\r]*+\n)(?<=[^\n]{55}\n))*+[.!?]?")
_SENTENCE_START = re.compile(r"[\n.!?]\s*+")
_STOCK_FOOTER = regex.compile(
    r"""(?:
        (?:sent\ (?:from|via|with|using)|get(?=\ outlook)|gesendet\ (?:von|mit)|von(?=\ meinem)
          |envoyé\ (?:de|depuis|à\ partir\ de)|enviado\ desde|inviato\ da|verzonden\ vanaf)
        \ (?:(?:my|meinem|mon|mi|mijn)\ )?
        (?:iphone|ipad|samsung|galaxy|android|huawei|blackberry|outlook|yahoo|gmail|aol|proton|mail
          |(?:mobile\ |smart)?phone|mobile|móvil|handy)\b(?:\ [\w-]{1,12}){0,4}+(?:\ ?<\S{1,80}>)?
      | (?:please\ )?(?:consider|think\ (?:of|about))\ the\ environment\ before\ printing
            (?:\ [\w-]{1,8}){0,2}
    )\.?(?=[ \t\r]*+$)""",
    regex.VERBOSE | regex.IGNORECASE | regex.MULTILINE,
)
_THIS_MESSAGE = re.compile(
    r"\b(?:this|diese[rs]?|cet?|este|esta) (?:electronic )?(?:e-?mail|mail|message|communication"
    r"|transmission|nachricht|courriel|mensaje|correo|comunicación)\b",
    re.IGNORECASE,
)
_LEGAL_TERM = regex.compile(
    r"""\b(?:confiden[tc]|privileg|recipient|addressee|intended\ (?:only|solely|for)|in\ error
      |by\ mistake|sender|delet|virus|liab|prohibit|unauthori|disclos
      |(?:views|opinions)\ (?:expressed|in)|attachment|scanned|monitored|originated|disclaimer
      |vertraulich|empfänger|adressat|irrtümlich|absender|lösch|vernicht|unbefugt|gestattet|haftung
      |destina(?:ta|d|é)|par\ erreur|expéditeur|supprim|détrui|interdit|pièces\ jointes
      |por\ error|remitente|elimin|prohibid|adjuntos)""",
    regex.VERBOSE | regex.IGNORECASE,
)
_DISCLAIMER_FRAME = re.compile(
    r"(?im)^(?:[-*_= ]*+(?:disclaimer|(?:confidentiality|legal) notice|aviso legal)|[-*_=]{3})"
    r"[-*_=: ]*+\r?$"
)
_FIRST_PERSON = regex.compile(r"\b(?:I|[Mm]y|[Ii]ch|[Mm]eine?|[Jj]e|[Mm]on|[Mm]i)\b")


def footer_spans(text: str) -> Iterator[Span]:
    """What a mail program or a mail server adds."""
    for start in (0, *(found.end() for found in _SENTENCE_START.finditer(text))):
        if footer := _STOCK_FOOTER.match(text, start):
            yield footer.span()
    if _THIS_MESSAGE.search(text) and (disclaimers := list(_disclaimers(text))):
        yield from disclaimers
        yield from (line.span() for line in _DISCLAIMER_FRAME.finditer(text))


def _disclaimers(text: str) -> Iterator[Span]:
    """Runs of impersonal sentences in legal terms that begin by speaking of the message itself."""
    run: list[regex.Match[str]] = []
    for sentence in (*_SENTENCE.finditer(text), None):
        if sentence and not _FIRST_PERSON.search(sentence[0]):
            is_legal = run and _LEGAL_TERM.search(sentence[0])
            if is_legal or _THIS_MESSAGE.search(sentence[0]):
                run.append(sentence)
                continue
        terms = [{term.lower() for term in _LEGAL_TERM.findall(legal[0])} for legal in run]
        if len(set().union(*terms)) >= 2:
            first = next(legal for legal, found in zip(run, terms, strict=True) if found)
            yield first.start(), run[-1].end()
        run = []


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
        if close and (close.end() == end or _is_name_line(text[close.end() : end])):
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
        if not (_is_name_line(line) or (is_signed and is_adjacent and _is_title(line))):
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
    is_short = 1 < len(name.split()) <= _MOST_NAME_WORDS and name[-1] != "."
    if personal_details(block, names=False) or (is_short and (has_footer or name_spans(name))):
        yield start, lines[-1][1]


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
