"""Fills the reports' templates."""

from collections.abc import Iterator
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from antilogy.formats.graphs.labels import printable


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
    environment.filters.update(number="{:,}".format, counted=_counted, share=_share, signed=_signed)
    return environment


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _share(count: int, total: int) -> str:
    """Rounding never turns a few into none, or most into all."""
    share = f"{count / max(total, 1):.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(share, share) if 0 < count < total else share


def _signed(stance: float) -> str:
    return f"{stance:+z.2f}".replace("-", "−")
