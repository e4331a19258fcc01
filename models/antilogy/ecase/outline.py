"""The two levels of a long document: its sections, and the outline of their main claims."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from antilogy.ecase.settings import EcaseSettings
from antilogy.runtime.sequences import Array, TokenSequence
from antilogy.runtime.tokens import Tokenizer, Tokens
from antilogy.text.scripts import final_stop

ANCHORS = 4
"""How many likely theses are read beside every part of a long outline."""

_SECTION = 0.5  # Of a window.
_WHOLE = 1.5  # Windows. Up to this length, overlapping ones serve a text better than sections.
_CLAIM_TOKENS = 64
_BREAK = "|"


class Claim(NamedTuple):
    """A proposition of the outline."""

    id: int
    section: int
    tokens: Tokens


@dataclass(frozen=True)
class Excerpt:
    """As much of an outline as the encoder can read at once, in the document's order."""

    claims: Sequence[Claim]
    sequence: TokenSequence

    @property
    def members(self) -> Array:
        return np.array([claim.id for claim in self.claims])

    def pairs(self, reach: int) -> Array:
        """(sources, targets): those of different sections, however far apart."""
        sections = np.array([claim.section for claim in self.claims])
        scored: Array = sections[:, None] != sections
        return scored


def sections_of(
    texts: Sequence[str], lengths: Sequence[int], paragraphs: Sequence[int], settings: EcaseSettings
) -> list[range]:
    """A document that is read at one level has none."""
    windows = _WHOLE if settings.paragraph_marks or len(set(paragraphs)) == 1 else _SECTION
    is_short = sum(lengths) <= windows * settings.max_tokens and len(texts) <= settings.window + 1
    if is_short or not settings.two_levels:
        return []
    return by_paragraph(texts, lengths, paragraphs, settings)


def by_paragraph(
    texts: Sequence[str], lengths: Sequence[int], paragraphs: Sequence[int], settings: EcaseSettings
) -> list[range]:
    """A section for each paragraph, or several for a long one."""
    found: list[range] = []
    for _, members in groupby(range(len(texts)), paragraphs.__getitem__):
        first, *rest = members
        part = slice(first, first + 1 + len(rest))
        cuts = _cuts(texts[part], lengths[part], settings)
        found += (range(first + start, first + stop) for start, stop in pairwise(cuts))
    return found


def with_paragraph_marks(
    tokens: Sequence[Tokens],
    paragraphs: Sequence[int],
    tokenizer: Tokenizer,
    settings: EcaseSettings,
) -> list[Tokens]:
    """For a document that is read whole, since the tokenizer drops line breaks."""
    mark = tokenizer.encode(_BREAK) if settings.paragraph_marks else ()
    opens = (before != own for before, own in pairwise([*paragraphs[:1], *paragraphs]))
    return [
        (mark * new + text)[: settings.proposition_tokens]
        for text, new in zip(tokens, opens, strict=True)
    ]


def _cuts(texts: Sequence[str], lengths: Sequence[int], settings: EcaseSettings) -> list[int]:
    """Into about equal parts, between sentences where that is near."""
    longest = _SECTION * settings.max_tokens
    # Very short propositions count for more, so that a section's two ends stay within reach.
    ends = np.cumsum(np.maximum(lengths, longest / (settings.window + 1)))
    parts = math.ceil(round(ends[-1] / longest, 6))
    cuts = {0, len(texts)}
    for part in range(1, parts):
        cut = int(np.searchsorted(ends, ends[-1] * part / parts)) + 1
        near = (place for place in (cut, cut - 1, cut + 1) if 0 < place < len(texts))
        cuts.add(next((place for place in near if final_stop(texts[place - 1])), cut))
    return sorted(cuts)


def excerpts(
    outline: Sequence[Claim], anchors: Sequence[int], tokenizer: Tokenizer, settings: EcaseSettings
) -> list[Excerpt]:
    """One, if the outline fits. Otherwise each is a run of it, and the first anchors that fit."""
    mark, longest = tokenizer.encode(_BREAK), min(_CLAIM_TOKENS, settings.proposition_tokens)
    sizes = {claim.id: 1 + min(len(mark) + len(claim.tokens), longest) for claim in outline}

    def excerpt(claims: list[Claim]) -> Excerpt:
        opens = [True, *(a.section != b.section for a, b in pairwise(claims))]
        texts = [(mark * new + c.tokens)[:longest] for c, new in zip(claims, opens, strict=True)]
        return Excerpt(claims, tokenizer.marked(texts))

    room = settings.max_tokens - 1
    shared: set[int] = set()
    for anchor in anchors[:ANCHORS]:
        if not shared or room - sizes[anchor] >= settings.max_tokens / 2:
            shared.add(anchor)
            room -= sizes[anchor]
    everywhere = [claim for claim in outline if claim.id in shared]
    runs = _runs([claim for claim in outline if claim.id not in shared], sizes, room)
    return [excerpt(sorted(everywhere + run)) for run in runs]


def _runs(claims: list[Claim], sizes: dict[int, int], room: int) -> Iterator[list[Claim]]:
    """Of about equal size, since the encoder's time grows faster than a sequence's length."""
    total = sum(sizes[claim.id] for claim in claims)
    enough = total / max(1, math.ceil(total / room))
    run: list[Claim] = []
    used = 0
    for claim in claims:
        if run and (used >= enough or used + sizes[claim.id] > room):
            yield run
            run, used = [], 0
        run.append(claim)
        used += sizes[claim.id]
    yield run
