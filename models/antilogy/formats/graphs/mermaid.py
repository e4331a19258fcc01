"""A Mermaid flowchart."""

import re

from antilogy.core.errors import TooLargeError
from antilogy.core.replies import Proposition, Relation, StructureReply
from antilogy.formats.graphs.labels import one_line

# Mermaid's `maxEdges` (in older releases) and `maxTextSize`. A diagram cannot raise them.
MOST_EDGES = 500
MOST_CHARACTERS = 50_000

# Quotes do not protect a label from HTML, Markdown, maths, directives or "direction TB".
_SYNTAX = re.compile(r"""["#$%&*:;<>@\[\\\]_`{|}~]|(?<=direction)[ \ufeff]""")


def write(text: str, reply: StructureReply) -> str:
    _check(len(reply.relations), MOST_EDGES, "relations")
    lines = [*map(_node, reply.propositions), *map(_edge, reply.relations)]
    lines += (f"class P{thesis} thesis" for thesis in reply.theses)
    lines += ["classDef thesis stroke-width:4px"] if reply.theses else []
    chart = "flowchart BT\n" + "".join(f"  {line}\n" for line in lines)
    # JavaScript measures a string in UTF-16 units.
    _check(len(chart.encode("utf-16-le")) // 2, MOST_CHARACTERS, "characters")
    return chart


def _check(count: int, most: int, unit: str) -> None:
    if count > most:
        raise TooLargeError(
            f"format: Mermaid draws at most {most:,} {unit}, and this graph has {count:,}. "
            "Use svg or dot."
        )


def _node(proposition: Proposition) -> str:
    """The id leads the label, so that it is never empty and never opens a Markdown list."""
    label = _SYNTAX.sub(lambda found: f"#{ord(found[0])};", one_line(proposition.text))
    return f'P{proposition.id}["({proposition.id}) {label}"]'


def _edge(relation: Relation) -> str:
    arrow = "-.-x|attacks|" if relation.type == "attack" else "-->|supports|"
    return f"P{relation.source} {arrow} P{relation.target}"
