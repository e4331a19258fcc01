"""The box of asterisks or rules that plain text may draw around a notice."""

import re

_SIDES = "*#│║"
_BOX = re.compile(rf"(?:^[ \t]*+([{_SIDES}])[^\r\n]{{20,200}}\1(?:\r?\n|\Z)){{3,}}+", re.MULTILINE)
_EDGE = re.compile(rf"^([ \t]*+)[{_SIDES}]|[{_SIDES}](?=\r?$)", re.MULTILINE)
_LINE_BREAK = re.compile(rf"\s([{_SIDES}])\r?\n[ \t]*+\1\s")


def unframed(text: str) -> str:
    """With spaces for a box's sides, which look like bullets. No offset moves."""

    def opened(box: re.Match[str]) -> str:
        is_box = len({*map(len, box[0].splitlines())}) == 1
        return _EDGE.sub(r"\1 ", box[0]) if is_box else box[0]

    return _BOX.sub(opened, text)


def without_sides(excerpt: str) -> str:
    """Words from inside a box, without the sides that they cross from line to line."""
    return _LINE_BREAK.sub(" ", excerpt)
