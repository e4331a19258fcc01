"""Lays a labelled document out in other ways, none of which changes its argument."""

import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from antilogy.core.graphs import reached
from antilogy.text.layout import ITEM, paragraph_numbers
from antilogy.text.scripts import final_stop
from antilogy.training.corpora.examples import Document, Link

# The chance of each change, where the document allows it.
_BREAKS, _LIST, _LEAD_IN, _HEADINGS, _FURNITURE, _WRAPPING = 0.7, 0.35, 0.6, 0.25, 0.2, 0.2

_BULLETS = ("-", "-", "*", "•", "•", "–", "{n}.", "{n}.", "{n})", "({n})", "({a})", "{a})")
_LEAD_INS = (
    "Here is why:", "The reasons are as follows:", "My reasons:", "Consider the following.",
    "There are several reasons for this:", "The following points bear this out:", "Why?",
    "The main arguments are these.", "Reasons", "This rests on the following considerations:",
)  # fmt: skip
_HEADING_STYLES = ("{}", "{}", "{}:", "## {}", "**{}**")
_HEADING_WORDS = (
    "Background", "Discussion", "Comments", "The issue", "Analysis", "Further points", "Details",
    "Context", "Our view", "Assessment", "Considerations", "Overview",
)  # fmt: skip
_ABSTRACT_LABELS = (
    ("Background", "Purpose", "Objective", "Aim"),
    ("Methods", "Patients and methods", "Design"),
    ("Results", "Findings"),
    ("Conclusion", "Conclusions", "Interpretation"),
)
_FURNITURE_LINES = (
    "{n} March 2021", "October {n}, 2019", "2024-06-1{n}", "Page {n} of 9", "{n}", "DRAFT",
    "Ref. 20{n}/B", "Version {n}.0", "For internal use only", "Posted {n} days ago", "Thanks,",
    "© 202{n}. All rights reserved.", "Last updated {n} May", "Share this article",
)  # fmt: skip


@dataclass
class _Piece:
    text: str
    index: int | None = None
    """In the original document. What the layout adds has none."""
    opens: bool = True
    """Whether it starts a paragraph."""
    gap: str = " "
    """What stands before it otherwise."""


def varied(document: Document, rng: random.Random) -> Document:
    pieces = _pieces(document)
    is_unbroken = not any(piece.opens for piece in pieces[1:])
    if sections := abstract_sections(document):
        if rng.random() < _BREAKS:
            _into_sections(pieces, sections, rng)
    else:
        if is_unbroken and rng.random() < _BREAKS:
            _into_paragraphs(pieces, rng)
        if any(ITEM.match(piece.text) for piece in pieces):
            _restyle_bullets(pieces, rng)
        elif rng.random() < _LIST:
            _into_list(pieces, document, rng)
        if rng.random() < _HEADINGS:
            _add_headings(pieces, rng)
    if rng.random() < _FURNITURE:
        _add_furniture(pieces, rng)
    laid_out = _assembled(document, pieces, rng.choice(("\n", "\n\n", "\n\n")))
    return _wrapped(laid_out, rng.randint(60, 110)) if rng.random() < _WRAPPING else laid_out


def abridged(document: Document, most: int, rng: random.Random) -> Document:
    """Towards `most` propositions, by dropping paragraphs that the rest does not lean on."""
    numbers = paragraph_numbers(document.text, document.spans)
    kept = set(numbers)
    for number in rng.sample(sorted(kept), len(kept)):
        needed = {numbers[thesis] for thesis in document.theses or ()} | {
            numbers[target]
            for source, target, _ in document.links
            if numbers[source] in kept - {numbers[target]}
        }
        rest = kept - {number}
        argues = any(numbers[link.source] in rest for link in document.links)
        if sum(each in kept for each in numbers) > most and argues and number not in needed:
            kept = rest
    pieces = [piece for piece, n in zip(_pieces(document), numbers, strict=True) if n in kept]
    return _assembled(document, pieces, "\n\n")


def abstract_sections(document: Document) -> list[int]:
    """The propositions that open the methods, the findings and the conclusion, if it has them."""
    kinds, texts = document.kinds or (), document.propositions
    findings = [index for index, kind in enumerate(kinds) if kind == "premise"]
    if not findings or "none" not in kinds[: findings[0]]:
        return []

    def sentence_of(index: int) -> int:
        return next(i for i in range(index, -1, -1) if not i or final_stop(texts[i - 1]))

    claims = [i for i, kind in enumerate(kinds) if kind.endswith("claim") and i > findings[0]]
    methods = max(index for index in range(findings[0]) if kinds[index] == "none")
    # A limitation that follows the conclusion is marked as a finding too.
    most_findings = findings[(len(findings) - 1) * 2 // 3]
    conclusion = next((claim for claim in claims if claim > most_findings), None)
    if conclusion is None:
        return []
    return [sentence_of(index) for index in (methods, findings[0], conclusion)]


def broken_at(document: Document, starts: Collection[int]) -> Document:
    """With a line break before these propositions, and no other."""
    pieces = [
        replace(piece, text=re.sub(r"\s", " ", piece.text), opens=piece.index in starts)
        for piece in _pieces(document)
    ]
    return _assembled(document, pieces, "\n")


def _pieces(document: Document) -> list[_Piece]:
    text, spans = document.text, document.spans
    numbers = [-1, *paragraph_numbers(text, spans)]
    ends = [0, *(end for _, end in spans)]
    return [
        _Piece(
            text[start:end],
            i,
            numbers[i] != numbers[i + 1],
            re.sub(r"\s", " ", text[ends[i] : start]),
        )
        for i, (start, end) in enumerate(spans)
    ]


def _assembled(document: Document, pieces: Sequence[_Piece], paragraph_break: str) -> Document:
    text, spans = "", []
    for piece in pieces:
        text += "" if not text else paragraph_break if piece.opens else piece.gap
        spans.append((len(text), len(text) + len(piece.text)))
        text += piece.text
    place = {piece.index: number for number, piece in enumerate(pieces)}
    kinds = document.kinds
    return replace(
        document,
        text=text,
        spans=tuple(spans),
        links=tuple(
            Link(place[source], place[target], kind)
            for source, target, kind in document.links
            if source in place
        ),
        kinds=kinds and tuple("none" if p.index is None else kinds[p.index] for p in pieces),
        theses=document.theses and frozenset(place[thesis] for thesis in document.theses),
    )


def _sentence_starts(pieces: Sequence[_Piece]) -> list[int]:
    return [
        number
        for number, (before, piece) in enumerate(pairwise(pieces), 1)
        if piece.opens or (final_stop(before.text) and not piece.text[0].islower())
    ]


def _into_paragraphs(pieces: list[_Piece], rng: random.Random) -> None:
    chance = rng.choice((0.2, 0.35, 0.5, 0.9))
    for number in _sentence_starts(pieces):
        pieces[number].opens = rng.random() < chance


def _into_sections(pieces: list[_Piece], starts: list[int], rng: random.Random) -> None:
    labels = dict(zip([0, *starts], map(rng.choice, _ABSTRACT_LABELS), strict=True))
    style = rng.choice(("none", "none", "none", "run-in", "run-in", "heading"))
    case = rng.choice((str.upper, str))
    for start, label in sorted(labels.items(), reverse=True):
        pieces[start].opens = True
        if style == "run-in":
            pieces[start].text = f"{case(label)}: {pieces[start].text}"
        elif style == "heading":
            pieces.insert(start, _Piece(case(label)))


def _bullets(rng: random.Random) -> Iterator[str]:
    style = rng.choice(_BULLETS)
    return (style.format(n=n + 1, a=chr(ord("a") + n % 26)) for n in range(1000))


def _restyle_bullets(pieces: list[_Piece], rng: random.Random) -> None:
    """Each run of items gets one new style."""
    openers = (piece for piece in pieces if piece.opens)
    for is_list, run in groupby(openers, lambda p: bool(ITEM.match(p.text)) and p.text[0] != "#"):
        for piece, bullet in zip(run if is_list else (), _bullets(rng), strict=False):
            piece.text = ITEM.sub(f"{bullet} ", piece.text, count=1)


def _into_list(pieces: list[_Piece], document: Document, rng: random.Random) -> None:
    """Makes an item of each of a claim's reasons, with the propositions that argue about it."""
    starts = {0, *_sentence_starts(pieces), len(pieces)}
    runs = [run for run in _runs_of_reasons(document) if len(run) > 2 and starts.issuperset(run)]
    if not runs:
        return
    [run] = rng.choices(runs, [len(run) ** 3 for run in runs])
    for number in range(run[0], min(run[-1] + 1, len(pieces))):
        pieces[number].opens = number in run
    for number, bullet in zip(run[:-1], _bullets(rng), strict=False):
        pieces[number].text = f"{bullet} {pieces[number].text}"
    if run[0] and not pieces[run[0] - 1].text.endswith(":") and rng.random() < _LEAD_IN:
        pieces.insert(run[0], _Piece(rng.choice(_LEAD_INS), opens=rng.random() < 0.5))


def _runs_of_reasons(document: Document) -> Iterator[list[int]]:
    """Where each of some adjacent reasons for one claim starts, and where the last one ends."""
    sources: dict[int, list[int]] = defaultdict(list)
    reasons: dict[int, list[int]] = defaultdict(list)
    for source, target, kind in sorted(document.links):
        sources[target].append(source)
        reasons[target] += [source] if kind == "support" else []
    for claim, supporting in reasons.items():
        run: list[int] = []
        for reason in supporting:
            members = reached(reason, sources)
            first, end = min(members), max(members) + 1
            if first <= claim < end:
                continue
            if run[-1:] != [first]:
                yield run
                run = [first]
            run.append(end)
        yield run


def _add_headings(pieces: list[_Piece], rng: random.Random) -> None:
    style = rng.choice(_HEADING_STYLES)
    places = [n for n, piece in enumerate(pieces) if piece.opens and not ITEM.match(piece.text)]
    for place in sorted(rng.sample(places, min(len(places), rng.randint(1, 3))), reverse=True):
        pieces.insert(place, _Piece(style.format(rng.choice(_HEADING_WORDS))))


def _add_furniture(pieces: list[_Piece], rng: random.Random) -> None:
    """The dates, page numbers and footers that come with a pasted page."""
    for place in rng.choice(((0,), (len(pieces),), (len(pieces), 0))):
        pieces.insert(place, _Piece(rng.choice(_FURNITURE_LINES).format(n=rng.randint(1, 9))))


def _wrapped(document: Document, width: int) -> Document:
    """Spaces become line breaks, so the offsets hold."""
    full_line = re.compile(rf"(?=.{{{width + 1}}})(.{{1,{width}}}) ")
    return replace(document, text=full_line.sub("\\1\n", document.text))
