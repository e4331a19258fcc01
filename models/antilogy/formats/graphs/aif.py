"""The Argument Interchange Format, in which a relation is a node between two propositions."""

from antilogy.core.replies import StructureReply
from antilogy.formats.graphs.json import dumped

_INFERENCE = {"text": "Default Inference", "type": "RA"}
_CONFLICT = {"text": "Default Conflict", "type": "CA"}


def write(text: str, reply: StructureReply) -> str:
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
    return {"nodes": nodes, "edges": edges, "locutions": []}
