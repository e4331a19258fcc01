"""An argument map in SVG. It has no ids and no style sheet, so a page can inline several."""

from collections.abc import Iterable, Sequence
from html import escape

from antilogy.core.replies import Proposition, StructureReply
from antilogy.formats.graphs import layout
from antilogy.formats.graphs.labels import one_line
from antilogy.formats.graphs.shapes import (
    FONT_SIZE,
    GUTTER,
    LINE_HEIGHT,
    PADDING,
    ROW_GAP,
    WIDTH,
    Box,
    arrows,
    boxes,
    legend,
)

_LEGEND_HEIGHT = 76
_OUTLINES = {
    "claim": 'fill="#e4ecf7" stroke="#1c2430" stroke-width="2.5"',
    "premise": 'fill="#fff" stroke="#56606e"',
}
_UNLINKED_OUTLINE = 'fill="#f6f7f8" stroke="#7b8491" stroke-dasharray="2 3"'


def write(text: str, reply: StructureReply) -> str:
    slots = layout.slots(reply.relations)
    linked = [proposition for proposition in reply.propositions if proposition.id in slots]
    unlinked = [proposition for proposition in reply.propositions if proposition.id not in slots]
    above = boxes(linked, slots, top=_LEGEND_HEIGHT, gap=ROW_GAP)
    caption_y = _bottom(above.values()) + GUTTER + PADDING
    below = boxes(unlinked, _in_rows(unlinked), top=caption_y + PADDING, gap=PADDING)
    every = [*above.values(), *below.values()]
    parts = [*map(_box, every), *arrows(reply.relations, above)]
    if linked:
        parts += legend(GUTTER, PADDING)
    if unlinked:
        caption = "Not linked" if linked else "No relations were found"
        parts.append(f'<text x="{GUTTER}" y="{caption_y}" font-weight="bold">{caption}</text>')
    width = max((box.x for box in every), default=GUTTER) + WIDTH + GUTTER
    return _document(parts, width, _bottom(every) + GUTTER)


def _in_rows(propositions: Sequence[Proposition]) -> dict[int, layout.Slot]:
    return {
        proposition.id: layout.Slot(*divmod(place, layout.COLUMNS))
        for place, proposition in enumerate(propositions)
    }


def _bottom(placed: Iterable[Box]) -> int:
    return max((box.bottom for box in placed), default=0)


def _box(box: Box) -> str:
    proposition, x, y = box.proposition, box.x + PADDING, box.y + PADDING + FONT_SIZE - 1
    role = proposition.role if proposition.role in _OUTLINES else ""
    lines = "".join(
        f'<tspan x="{x}" dy="{LINE_HEIGHT}">{escape(line)}</tspan>' for line in box.lines
    )
    return (
        f'<g class="proposition"><title>{escape(one_line(proposition.text))}</title>'
        f'<rect x="{box.x}" y="{box.y}" width="{WIDTH}" height="{box.height}" rx="6" '
        f"{_OUTLINES.get(role, _UNLINKED_OUTLINE)}/>"
        f'<text x="{x}" y="{y}" font-size="11" font-weight="bold">{proposition.id} {role}</text>'
        f'<text y="{y}">{lines}</text></g>'
    )


def _document(parts: list[str], width: int, height: int) -> str:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" aria-label="Argument map" fill="#1c2430" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}">'
    )
    background = '<rect width="100%" height="100%" fill="#fff"/>'
    return "\n".join([opening, background, *parts, "</svg>\n"])
