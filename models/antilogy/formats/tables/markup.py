"""The text that a cell shows when it holds HTML."""

import html
import re

from antilogy.core.text import word_set

_PARAGRAPHS = word_set("blockquote dl h1 h2 h3 h4 h5 h6 hr ol p pre table ul")
_LINES = word_set("dd div dt li tr")
_UNSEEN = word_set("del head s script strike style")
_INLINE = word_set("a b body code em font html i ins mark small span strong sub sup td th u")
_KNOWN = _PARAGRAPHS | _LINES | _UNSEEN | _INLINE
_NEED_NO_END = word_set("br hr img li p")

# An attribute must have a value here, so that "x<a and b>y" holds no tag.
_TAG = re.compile(
    r"<(?P<end>/?)(?P<name>[a-z][a-z0-9:-]*+)"
    r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*+\s*/?>""",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
# The semicolon is required, or the "&copy=1" of a link would become "©=1".
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_RAISED_NUMBER = re.compile(r"(?<=<sup>)[0-9]+(?=</sup>)", re.IGNORECASE)


def shown_text(text: str) -> str:
    """Plain text is unchanged, even with "a < b" or a lone "<mask>". Struck text is left out."""
    names = _tag_names(text) if "<" in text else set()
    if names:
        text = _without_tags(_COMMENT.sub("", text), names)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _tag_names(text: str) -> set[str]:
    """The names that are markup here: those that are closed again, or need not be."""
    tags = {(tag["name"].lower(), bool(tag["end"])) for tag in _TAG.finditer(text)}
    names = {name for name, end in tags if name in _NEED_NO_END or (name, not end) in tags}
    return names if names & (_KNOWN | _NEED_NO_END) else set()


def _without_tags(text: str, names: set[str]) -> str:
    if names & (_PARAGRAPHS | _LINES | {"br"}):
        text = re.sub(r"[ \t\r\n]+", " ", text)  # The tags say where lines end.
    text = _RAISED_NUMBER.sub(lambda number: number[0].translate(_RAISED), text)
    pieces, start, unseen = [], 0, 0
    for tag in _TAG.finditer(text):
        if (name := tag["name"].lower()) not in names:
            continue
        if not unseen:
            pieces += [text[start : tag.start()], _gap(name)]
        if name in _UNSEEN:
            unseen = max(0, unseen + (-1 if tag["end"] else 1))
        start = tag.end()
    return _tidy("".join([*pieces, text[start:]]))


def _gap(name: str) -> str:
    """A carriage return stands for a line's end that merges with the ones beside it."""
    if name in _PARAGRAPHS:
        return "\n\n"
    if name in _LINES:
        return "\r"
    return {"br": "\n", "td": " ", "th": " "}.get(name, "")


def _tidy(text: str) -> str:
    def evened(space: re.Match[str]) -> str:
        return "\n" * min(space[0].count("\n"), 2) or ("\n" if "\r" in space[0] else " ")

    return re.sub(r"[ \t\r\n]+", evened, text).strip()
