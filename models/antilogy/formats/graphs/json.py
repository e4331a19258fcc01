"""The reply itself."""

import json

from antilogy.core.replies import StructureReply
from antilogy.core.text import storable


def write(text: str, reply: StructureReply) -> str:
    return dumped(reply.model_dump())


def dumped(value: object) -> str:
    return storable(json.dumps(value, ensure_ascii=False, indent=2)) + "\n"
