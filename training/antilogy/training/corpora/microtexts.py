"""Reads the argumentative microtexts, which are arggraph XML."""

from pathlib import Path
from xml.etree import ElementTree

from antilogy.core.replies import RelationType
from antilogy.core.text import joined
from antilogy.training.corpora import files
from antilogy.training.corpora.examples import Document, Link, Split

_TYPES: dict[str, RelationType] = {"sup": "support", "exa": "support", "reb": "attack"}
_Edges = dict[str, dict[str, str]]


def microtexts(folder: Path, split: Split) -> list[Document]:
    """Of the topics in alphabetical order, every sixth is for testing, and as many validate."""
    graphs = [read_graph(path) for path in files.listed(folder, "**/*.xml")]
    topics = sorted({topic for topic, _ in graphs if topic})
    splits = dict.fromkeys(topics[::6], "test") | dict.fromkeys(topics[3::6], "validation")
    return [document for topic, document in graphs if splits.get(topic, "train") == split]


def read_graph(path: Path) -> tuple[str, Document]:
    """The text's topic, if it names one, and its graph."""
    with files.reading(path):
        root = ElementTree.fromstring(files.read_text(path).lstrip())
        edges = {edge.attrib["id"]: edge.attrib for edge in root.iter("edge")}
        units = _units(root, edges)
        index = {unit: position for position, unit in enumerate(units)}
        text, spans = joined([" ".join(pieces) for pieces in units.values()])
        links = []
        for edge in edges.values():
            if edge["type"] != "seg":
                target, kind = _aim(edge, edges)
                if edge["src"] in index and target in index:
                    links.append(Link(index[edge["src"]], index[target], kind))
        return root.get("topic_id", ""), Document(text, tuple(spans), tuple(links))


def _units(root: ElementTree.Element, edges: _Edges) -> dict[str, list[str]]:
    """Each argumentative unit's pieces of text. Implicit ones were never written, so they go."""
    parents = {edge["src"]: edge["trg"] for edge in edges.values() if edge["type"] == "seg"}
    units: dict[str, list[str]] = {}
    for piece in root.iter("edu"):
        if piece.get("implicit") != "true" and piece.text and piece.text.strip():
            unit = piece.attrib["id"]
            while unit in parents:
                unit = parents[unit]
            units.setdefault(unit, []).append(piece.text.strip())
    return units


def _aim(edge: dict[str, str], edges: _Edges) -> tuple[str, RelationType]:
    if edge["type"] == "add":
        return _aim(edges[edge["trg"]], edges)
    if edge["type"] == "und":
        return edges[edge["trg"]]["src"], "attack"
    return edge["trg"], _TYPES[edge["type"]]
