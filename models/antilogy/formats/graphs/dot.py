"""Graphviz's DOT language."""

import re
import textwrap

from antilogy.core.replies import Proposition, Relation, StructureReply
from antilogy.formats.graphs.labels import broken, one_line
from antilogy.text.scripts import unspaced_letters

_LINE_CHARACTERS = 40
# A URL should stay whole, but Graphviz refuses a line of 16 kB.
_ENDLESS_WORD = re.compile(r"\S{200}")
# Graphviz expands entities such as &lt; even in a plain label.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
_OUTLINES = {"claim": ", penwidth=2.5", "none": ", style=dotted"}


def write(text: str, reply: StructureReply) -> str:
    lines = [
        "rankdir=BT",
        'node [shape=box, fontname="Helvetica"]',
        'edge [fontname="Helvetica"]',
        *map(_node, reply.propositions),
        *(f'P{thesis} [peripheries=2, xlabel="thesis"]' for thesis in reply.theses),
        *map(_edge, reply.relations),
    ]
    return "digraph argument {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _node(proposition: Proposition) -> str:
    label = "\\n".join(line.translate(_ESCAPES) for line in _lines(one_line(proposition.text)))
    return f'P{proposition.id} [label="{label}"{_OUTLINES.get(proposition.role, "")}]'


def _lines(text: str) -> list[str]:
    if unspaced_letters(text):
        return list(broken(text, ems=_LINE_CHARACTERS / 2))
    text = _ENDLESS_WORD.sub(r"\g<0> ", text)
    return textwrap.wrap(text, _LINE_CHARACTERS, break_long_words=False, break_on_hyphens=False)


def _edge(relation: Relation) -> str:
    look = ", style=dashed, arrowhead=tee" if relation.type == "attack" else ""
    return f'P{relation.source} -> P{relation.target} [label="{relation.type}s"{look}]'
