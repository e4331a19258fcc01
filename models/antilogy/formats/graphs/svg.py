"""An argument map in SVG. It has no ids and no style sheet, so a page can inline several."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from antilogy.core.batching import grouped
from antilogy.core.replies import Proposition, Relation, StructureReply
from antilogy.formats.graphs import layout, trees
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
from antilogy.text.scripts import is_right_to_left

_LEGEND_HEIGHT = 76
_MOST_COLUMNS = layout.COLUMNS + 1
_OUTLINES = {
    "thesis": 'fill="#cfdff5" stroke="#1c2430" stroke-width="4"',
    "claim": 'fill="#e4ecf7" stroke="#1c2430" stroke-width="2.5"',
    "premise": 'fill="#fff" stroke="#56606e"',
}
_UNLINKED_OUTLINE = 'fill="#f6f7f8" stroke="#7b8491" stroke-dasharray="2 3"'


class _Panel(NamedTuple):
    caption: str
    relations: list[Relation]
    slots: dict[int, layout.Slot]

    @property
    def is_narrow(self) -> bool:
        return all(slot.column < _MOST_COLUMNS for slot in self.slots.values())


def write(text: str, reply: StructureReply) -> str:
    panels = [panel for panel in _panels(reply) if panel.relations]
    linked = {number for panel in panels for number in panel.slots}
    if lone := [reply.propositions[thesis] for thesis in reply.theses if thesis not in linked]:
        panels.insert(0, _Panel("The thesis, to which nothing is linked", [], _in_rows(lone)))
    if unlinked := trees.unlinked(reply):
        caption = "Not linked" if linked else "No relations were found"
        panels.append(_Panel(caption, [], _in_rows(unlinked)))
    parts = list(legend(GUTTER, PADDING)) if linked else []
    top, right = _LEGEND_HEIGHT if linked else GUTTER, GUTTER
    for caption, relations, slots in panels:
        if caption:
            top += PADDING
            parts.append(f'<text x="{GUTTER}" y="{top}" font-weight="bold">{caption}</text>')
            top += PADDING
        propositions = [reply.propositions[number] for number in sorted(slots)]
        placed = boxes(propositions, slots, top=top, gap=ROW_GAP if relations else PADDING)
        parts += (_box(box, box.proposition.id in reply.theses) for box in placed.values())
        parts += arrows(relations, placed)
        top = max(box.bottom for box in placed.values()) + GUTTER
        right = max(right, *(box.x for box in placed.values()))
    return _document(parts, right + WIDTH + GUTTER, top)


def _panels(reply: StructureReply) -> Iterator[_Panel]:
    """In one piece, a long argument would be many screens wide. Each branch is drawn by itself."""
    into = grouped((link.target, link) for link in reply.relations)

    def panel(caption: str, targets: Iterable[trees.Node]) -> _Panel:
        relations = [link for target in targets for link in into[target.proposition.id]]
        return _Panel(caption, relations, layout.slots(relations, first=reply.theses))

    def whole(caption: str, tops: Sequence[trees.Node]) -> _Panel:
        return panel(caption, (node for top in tops for _, node in top.walk()))

    def apart(caption: str, top: trees.Node) -> Iterator[_Panel]:
        yield panel(caption, [top])  # The links to one target always fit.
        for branch in top.children:
            yield from fitted(f"Beneath {branch.proposition.id}", [branch])

    def fitted(caption: str, tops: Sequence[trees.Node]) -> Iterator[_Panel]:
        if (together := whole(caption, tops)).is_narrow:
            yield together
        else:
            yield from (part for top in tops for part in apart(caption, top))

    roots, count = trees.trees(reply), len(reply.theses)
    if not (count and trees.is_long(reply)) and (single := whole("", roots)).is_narrow:
        yield single
        return
    for thesis in roots[:count]:
        yield from apart("The thesis, with its main reasons and objections", thesis)
    yield from fitted("Other claims" if count else "Claims", roots[count:])


def _in_rows(propositions: Sequence[Proposition]) -> dict[int, layout.Slot]:
    return {
        proposition.id: layout.Slot(*divmod(place, layout.COLUMNS))
        for place, proposition in enumerate(propositions)
    }


def _box(box: Box, is_thesis: bool) -> str:
    proposition, x, y = box.proposition, box.x + PADDING, box.y + PADDING + FONT_SIZE - 1
    role = "thesis" if is_thesis else proposition.role if proposition.role in _OUTLINES else ""
    is_leftward = is_right_to_left(proposition.text)
    start, direction = (box.x + WIDTH - PADDING, ' direction="rtl"') if is_leftward else (x, "")
    lines = "".join(
        f'<tspan x="{start}" dy="{LINE_HEIGHT}">{escape(line)}</tspan>' for line in box.lines
    )
    return (
        f'<g class="proposition"><title>{escape(one_line(proposition.text))}</title>'
        f'<rect x="{box.x}" y="{box.y}" width="{WIDTH}" height="{box.height}" rx="6" '
        f"{_OUTLINES.get(role, _UNLINKED_OUTLINE)}/>"
        f'<text x="{x}" y="{y}" font-size="11" font-weight="bold">{proposition.id} {role}</text>'
        f'<text y="{y}"{direction}>{lines}</text></g>'
    )


def _document(parts: list[str], width: int, height: int) -> str:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" aria-label="Argument map" fill="#1c2430" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}">'
    )
    background = '<rect width="100%" height="100%" fill="#fff"/>'
    return "\n".join([opening, background, *parts, "</svg>\n"])
