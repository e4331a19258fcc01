"""Writers for argument graphs."""

from collections.abc import Callable
from dataclasses import dataclass

from antilogy.core.replies import StructureReply
from antilogy.formats.graphs import aif, argdown, brat, dot, mermaid, outline, svg


@dataclass(frozen=True)
class GraphFormat:
    suffix: str
    media_type: str
    write: Callable[[str, StructureReply], str]
    """Takes the document exactly as it was sent, and the reply to it."""


FORMATS: dict[str, GraphFormat] = {
    "json": GraphFormat(".json", "application/json", aif.write_reply),
    "aif": GraphFormat(".aif.json", "application/json", aif.write),
    "xaif": GraphFormat(".xaif.json", "application/json", aif.write_xaif),
    "brat": GraphFormat(".ann", "text/plain", brat.write),
    "argdown": GraphFormat(".argdown", "text/plain", argdown.write),
    "dot": GraphFormat(".dot", "text/vnd.graphviz", dot.write),
    "mermaid": GraphFormat(".mmd", "text/plain", mermaid.write),
    "outline": GraphFormat(".md", "text/markdown", outline.write),
    "svg": GraphFormat(".svg", "image/svg+xml", svg.write),
}
