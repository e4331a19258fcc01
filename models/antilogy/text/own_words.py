"""What the writer of a comment said, without quoted mail, courtesies, links and handles."""

import re
from collections.abc import Iterable

from antilogy.core.text import Span
from antilogy.text.courtesies import greeting_spans, signature_spans
from antilogy.text.footers import footer_spans
from antilogy.text.quoted_mail import quoted_spans

_URL = r"""(?:\b(?:https?://|www\.)
      |(?<![\w@./-])(?:[a-z\d-]{1,40}\.){1,3}(?:com|org|net|gov|co|ly|be|uk)/)
    (?:[^\s<>()\[\]"]|\([^\s<>()]{0,100}\))*(?<![.,;:!?'’”])"""
_HANDLE = r"""(?<![\w@/])
    (?:@(?!(?:home|work|school|night)\b)[^\W\d]\w{1,40}+(?:@[\w.]{1,40}\w)?|/?u/[\w-]{3,20}+)"""
_LINK = re.compile(
    rf"""\[(?=[^\[\]\n]{{1,200}}\]\(http) | \]\({_URL}\)    # Markdown, whose text stays.
      | [<(\[]{_URL}[>)\]] | {_URL}
      | (?:\b(?:RT|MT|via|cc:?)\ |(?<!\S)\.)?{_HANDLE}[:,]?""",
    re.VERBOSE,
)
_HAS_LINK = re.compile(r"[@/]|www\.")
_VISIBLE = re.compile(r"[^\r\n]")
_CUT = "\x1f"  # White space to `str.split`, and found in no ordinary text.
_CUT_IN_SENTENCE = re.compile(rf"(?<=[^\s.!?:])([ {_CUT}]*){_CUT}(?= ++\w|[.,;!?])")


def own_words(text: str, start: int = 0, end: int | None = None) -> str:
    """Those of `text[start:end]`. There may be none."""
    return excerpt(text, blanked(text), start, end)


def blanked(text: str) -> str:
    """With spaces in place of all but the writer's own words, so that offsets still hold.

    An ellipsis stands where a link or a handle was part of a sentence.
    """
    text = _without(text, quoted_spans(text))
    if _HAS_LINK.search(text):
        text = _without(text, (link.span() for link in _LINK.finditer(text)), _CUT)
        text = _CUT_IN_SENTENCE.sub(r"\1…", text).replace(_CUT, " ")
    letter = _without(text, footer_spans(text))
    signatures = signature_spans(letter, has_footer=letter != text)
    body = _without(letter, [*greeting_spans(letter), *signatures])
    return body if body.strip() else letter  # A greeting may be all that the writer said.


def excerpt(text: str, blanked: str, start: int = 0, end: int | None = None) -> str:
    """A part of a text as it was sent, or else of its `blanked` form with the gaps closed."""
    if blanked == text:
        return text[start:end]
    lines = (" ".join(line.split()) for line in blanked[start:end].splitlines())
    return "\n".join(filter(None, lines))


def _without(text: str, spans: Iterable[Span], filler: str = " ") -> str:
    pieces, kept = [], 0
    for start, end in sorted(spans):
        if end > kept:
            start = max(start, kept)
            pieces += [text[kept:start], _VISIBLE.sub(filler, text[start:end])]
            kept = end
    return "".join([*pieces, text[kept:]])
