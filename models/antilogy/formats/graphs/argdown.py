"""Argdown: each proposition once, above references to its sources."""

import re
from collections import defaultdict

from antilogy.core.replies import StructureReply
from antilogy.formats.graphs.labels import one_line

# A stop inside a word can open a shortcode: unescaped, "N.A.T.O." is read as "N∀T.O.".
_SYNTAX = re.compile(r"[\\\[\]<>_*#@{}/:=]|\.(?=\S)")


def write(text: str, reply: StructureReply) -> str:
    sources: dict[int, list[str]] = defaultdict(list)
    for relation in reply.relations:
        sign = "-" if relation.type == "attack" else "+"
        sources[relation.target].append(f"  {sign} [P{relation.source}]\n")
    tags = dict.fromkeys(reply.theses, " #thesis")
    return "\n".join(
        f"[P{p.id}]: {_escaped(p.text)}{tags.get(p.id, '')}\n" + "".join(sources[p.id])
        for p in reply.propositions
    )


def _escaped(text: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", one_line(text))
