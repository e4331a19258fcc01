"""The formats that are JSON: the reply itself, the Argument Interchange Format, and xAIF."""

import json

from antilogy.core.replies import StructureReply
from antilogy.core.text import storable

_INFERENCE = {"text": "Default Inference", "type": "RA"}
_CONFLICT = {"text": "Default Conflict", "type": "CA"}


def write_reply(text: str, reply: StructureReply) -> str:
    return dumped(reply.model_dump())


def dumped(value: object) -> str:
    return storable(json.dumps(value, ensure_ascii=False, indent=2)) + "\n"


def write(text: str, reply: StructureReply) -> str:
    """In AIF, a relation is a node between two propositions."""
    return dumped(graph(reply))


def graph(reply: StructureReply) -> dict[str, list[dict[str, str]]]:
    """Ids are numeric strings and there are no timestamps: readers break on anything else."""
    nodes = [{"nodeID": str(p.id + 1), "text": p.text, "type": "I"} for p in reply.propositions]
    ends = []
    for node, relation in enumerate(reply.relations, len(nodes) + 1):
        scheme = _CONFLICT if relation.type == "attack" else _INFERENCE
        nodes.append({"nodeID": str(node), **scheme})
        ends += [(relation.source + 1, node), (node, relation.target + 1)]
    edges = [
        {"edgeID": str(edge), "fromID": str(source), "toID": str(target)}
        for edge, (source, target) in enumerate(ends, 1)
    ]
    # AIF has no word for a thesis, and its readers pass over a list that they do not know.
    theses = [{"nodeID": str(thesis + 1)} for thesis in reply.theses]
    return {"nodes": nodes, "edges": edges, "locutions": [], "theses": theses}


def write_xaif(text: str, reply: StructureReply) -> str:
    aif = {**graph(reply), "schemefulfillments": [], "participants": []}
    return dumped({"AIF": aif, "text": text})
