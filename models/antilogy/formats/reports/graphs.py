"""Documents with their propositions highlighted, each beside its argument map."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from antilogy.core.replies import Proposition, StructureReply
from antilogy.formats.graphs import svg
from antilogy.formats.reports.pages import render


class _Piece(NamedTuple):
    text: str
    proposition: Proposition | None


class _Section(NamedTuple):
    title: str
    reply: StructureReply
    pieces: list[_Piece]
    map: str


def graph_report(
    documents: Callable[[], Iterable[tuple[str, str, StructureReply]]],
) -> Iterator[str]:
    """Each document is a title, the text exactly as it was sent, and the reply to it."""
    sections = (
        _Section(title, reply, list(_pieces(text, reply)), svg.write(text, reply))
        for title, text, reply in documents()
    )
    return render("graphs.html", titles=[title for title, *_ in documents()], sections=sections)


def _pieces(text: str, reply: StructureReply) -> Iterator[_Piece]:
    position = 0
    for proposition in reply.propositions:
        yield _Piece(text[position : proposition.start], None)
        yield _Piece(text[proposition.start : proposition.end], proposition)
        position = proposition.end
    yield _Piece(text[position:], None)
