"""xAIF: the AIF graph beside the document's text."""

from antilogy.core.replies import StructureReply
from antilogy.formats.graphs import aif
from antilogy.formats.graphs.json import dumped


def write(text: str, reply: StructureReply) -> str:
    graph = {**aif.graph(reply), "schemefulfillments": [], "participants": []}
    return dumped({"AIF": graph, "text": text})
