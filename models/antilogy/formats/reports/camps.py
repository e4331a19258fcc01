"""Where a set of statements stands on one question, for a reader who never saw the tool."""

from collections.abc import Mapping, Sequence

from antilogy.core.replies import CAMPS, PolarizationReply
from antilogy.formats.reports import tallies
from antilogy.formats.reports.pages import render

# The report has to stay small enough to send, even for a million statements.
MOST = {"statements": 1000, "characters": 600, "pairs": 5, "repeated": 10, "groups": 50}


def camp_report(
    context: str,
    texts: Sequence[str],
    reply: PolarizationReply,
    groups: Mapping[str, Sequence[int]] | None = None,
) -> str:
    """The reply and `groups` index `texts`. A text that the reply lacks counts as left out."""
    placed = {statement.index: statement for statement in reply.statements}
    return render(
        "camps.html",
        context=context,
        texts=texts,
        reply=reply,
        placed=placed,
        total=len(placed),
        camps={name: reply.camps[name] for name in CAMPS if name in reply.camps},
        histogram=tallies.histogram(reply.statements),
        repeated=tallies.repeated(reply.statements),
        distinct=tallies.distinct_camps(reply.statements),
        truncated=sum(statement.truncated for statement in reply.statements),
        groups=tallies.compared(groups or {}, placed),
        most=MOST,
    )
