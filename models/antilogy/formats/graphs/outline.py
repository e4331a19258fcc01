"""A Markdown outline: the thesis, with its reasons and objections nested beneath it."""

import re

from antilogy.core.replies import Proposition, StructureReply
from antilogy.formats.graphs.labels import one_line
from antilogy.formats.graphs.trees import Node, trees, unlinked

_SYNTAX = re.compile(r"[\\`*_\[\]<>&~$|]")


def write(text: str, reply: StructureReply) -> str:
    roots = trees(reply)
    parts = {
        "Thesis": [root for root in roots if root.label == "thesis"],
        "Other claims" if reply.theses else "Claims": roots[len(reply.theses) :],
    }
    lists = {
        heading: [_item(depth, node) for root in listed for depth, node in root.walk()]
        for heading, listed in parts.items()
    }
    lists["Not linked"] = [f"- {_numbered(proposition)}\n" for proposition in unlinked(reply)]
    return "\n".join(f"## {name}\n\n{''.join(items)}" for name, items in lists.items() if items)


def _item(depth: int, node: Node) -> str:
    label = f"**{node.label.title()}** " * bool(depth)
    others = "".join(f" *({link.type}s {link.target})*" for link in node.others)
    return f"{'  ' * depth}- {label}{_numbered(node.proposition)}{others}\n"


def _numbered(proposition: Proposition) -> str:
    """With the number first, nothing in the text can open a heading or a list."""
    escaped = _SYNTAX.sub(r"\\\g<0>", one_line(proposition.text))
    return f"({proposition.id}) {escaped}"
