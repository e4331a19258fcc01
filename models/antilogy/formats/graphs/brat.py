"""brat standoff: the .ann file for the text as it was sent."""

import re

from antilogy.core.replies import Proposition, StructureReply
from antilogy.core.text import Span, storable, trimmed

# Readers split a file at any of Unicode's line breaks, and a line at its tabs.
_FRAGMENT = re.compile("[^\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]+")


def write(text: str, reply: StructureReply) -> str:
    components = [_component(text, proposition) for proposition in reply.propositions]
    relations = [
        f"R{number}\t{relation.type}s Arg1:T{relation.source + 1} Arg2:T{relation.target + 1}\n"
        for number, relation in enumerate(reply.relations, 1)
    ]
    theses = [f"A{number}\tThesis T{thesis + 1}\n" for number, thesis in enumerate(reply.theses, 1)]
    return storable("".join(components + relations + theses))


def _component(text: str, proposition: Proposition) -> str:
    fragments = _fragments(text, proposition)
    offsets = ";".join(f"{start} {end}" for start, end in fragments)
    quote = " ".join(text[start:end] for start, end in fragments)
    return f"T{proposition.id + 1}\t{proposition.role.capitalize()} {offsets}\t{quote}\n"


def _fragments(text: str, proposition: Proposition) -> list[Span]:
    pieces = _FRAGMENT.finditer(text, proposition.start, proposition.end)
    return [trimmed(text, *piece.span()) for piece in pieces if piece[0].strip()]
