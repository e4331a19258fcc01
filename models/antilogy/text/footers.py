"""Finds what a mail program or a mail server adds to a message. The phrases are model-written."""

import re
from collections.abc import Iterator
from itertools import dropwhile, groupby

from antilogy.core.text import Span

_SENTENCE_START = re.compile(r"[\n.!?]\s*+")
_STOCK_FOOTER = re.compile(
    r"""(?:
        (?:sent\ (?:from|via|with|using)|get(?=\ outlook)|gesendet\ (?:von|mit)|von(?=\ meinem)
          |envoyé\ (?:de|depuis|à\ partir\ de)|enviado\ desde|inviato\ da|verzonden\ vanaf)
        \ (?:(?:my|meinem|mon|mi|mijn)\ (?:[\w&,-]{1,12}\ ){0,2})?
        (?:iphone|ipad|samsung|galaxy|android|huawei|blackberry|outlook|yahoo|gmail|aol|proton|mail
          |(?:smart)?phone|mobile|device|móvil|handy)\b(?:\ [\w-]{1,12}){0,4}+(?:\ ?<\S{1,80}>)?
      | (?:please\ )?(?:consider|think\ (?:of|about))\ the\ environment\ before\ printing
            (?:\ [\w-]{1,8}){0,2}
      | (?:all\ |the\ )?(?:views|opinions)\ (?:expressed\ )?(?:here\ )?are\ my\ own
            (?:,?\ and\ (?:do\ )?not\ [\w\ ]{1,40}\ employer)?
    )\.?(?=[ \t\r]*+$)""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_ABOUT_THE_MAIL = re.compile(
    r"""\b(?:
        (?:this|diese[rs]?|cet?|est[ea])\ (?:electronic\ )?(?:e-?mail|mail|message|communication
          |transmission|nachricht|courriel|mensaje|correo|comunicación)
      | not\ the\ intended\ recipient | received\ this\ in\ error
    )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_OPENS_DISCLAIMER = re.compile(
    r"""\b(?:
        (?:is|are|be|contains?|and|strictly)\ (?:strictly\ |legally\ )?(?:confidential|privileged)
      | (?:intended|meant)\ (?:only|solely|exclusively)\ for
      | for\ the\ (?:named\ addressee|sole\ use)
      | if\ you\ (?:are\ not|(?:have\ )?received\ this) | no\ liability | for\ (?:known\ )?viruses
      | originated\ (?:from\ )?outside | (?:views|opinions)\ expressed | may\ be\ monitored
      | vertraulich | irrtümlich | confidentiel | par\ erreur | confidencial | por\ error
      | exclusivamente | exclusivement
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_LEGAL_TERM = re.compile(
    r"""\b(?:confiden[tc]|privileg|recipient|addressee|in\ error|by\ mistake|sender|delet|destroy
      |virus|liab|prohibit|forbidden|unlawful|unauthori|disclos|attachment|co-?operation
      |empfänger|adressat|absender|lösch|vernicht|unbefugt|gestattet|haftung
      |destina(?:ta|d|é)|expéditeur|supprim|détrui|interdit|remitente|elimin|prohibid)""",
    re.VERBOSE | re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Ii]ch|[Mm]eine?|[Jj]e|[Mm]on|[Mm]i)\b")
# A break after a long line is taken for wrapping, unless a blank line follows.
_SENTENCE = re.compile(r"\S(?:[^.!?\n]|[.!?](?=\S)|\n(?![ \t\r]*+\n)(?<=[^\n]{55}\n))*+[.!?]?")
_DISCLAIMER_FRAME = re.compile(
    r"(?im)^(?:[-*_= ]*+(?:disclaimer|(?:confidentiality|legal) notice|aviso legal)|[-*_=]{3})"
    r"[-*_=: ]*+\r?$"
)


def footer_spans(text: str) -> Iterator[Span]:
    for start in (0, *(found.end() for found in _SENTENCE_START.finditer(text))):
        if footer := _STOCK_FOOTER.match(text, start):
            yield footer.span()
    if _ABOUT_THE_MAIL.search(text) and (disclaimers := list(_disclaimers(text))):
        yield from disclaimers
        yield from (line.span() for line in _DISCLAIMER_FRAME.finditer(text))


def _disclaimers(text: str) -> Iterator[Span]:
    """Runs of sentences in legal terms that open with a stock phrase and speak of the mail."""
    for is_legal, sentences in groupby(_SENTENCE.finditer(text), _is_legal):
        run = list(dropwhile(lambda sentence: not _OPENS_DISCLAIMER.search(sentence[0]), sentences))
        if is_legal and any(_ABOUT_THE_MAIL.search(sentence[0]) for sentence in run):
            yield run[0].start(), run[-1].end()


def _is_legal(sentence: re.Match[str]) -> bool:
    patterns = (_LEGAL_TERM, _ABOUT_THE_MAIL, _OPENS_DISCLAIMER)
    return any(p.search(sentence[0]) for p in patterns) and not _FIRST_PERSON.search(sentence[0])
