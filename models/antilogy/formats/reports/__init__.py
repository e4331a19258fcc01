"""HTML reports that are one file each, with no script and nothing to fetch."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from antilogy.core.provenance import Provenance
from antilogy.core.replies import StructureReply
from antilogy.formats.graphs import svg, trees
from antilogy.formats.graphs.labels import printable
from antilogy.formats.percentages import interval, percent, share_of

_LONGEST_WORD = 15


def render(template: str, **values: object) -> Iterator[str]:
    return map(printable, _environment().get_template(template).generate(values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("antilogy.formats.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number="{:,}".format, counted=_counted, clipped=_clipped)
    environment.filters.update(percent=percent, share=share_of, interval=interval, signed=_signed)
    return environment


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _clipped(text: str, longest: int) -> str:
    """Jinja's `truncate` goes back to the last space, which in Chinese may be near the start."""
    if len(text) <= longest:
        return text
    space = text.rfind(" ", longest - _LONGEST_WORD, longest)
    return text[: space if space > 0 else longest - 1] + "…"


def _signed(stance: float) -> str:
    return f"{stance:+z.2f}".replace("-", "−")


def graph_report(
    documents: Callable[[], Iterable[tuple[str, str, StructureReply]]],
    provenance: Provenance,
) -> Iterator[str]:
    """Each document is a title, the text exactly as it was sent, and the reply to it."""
    return render("graphs.html", documents=documents, provenance=provenance, svg=svg, trees=trees)
