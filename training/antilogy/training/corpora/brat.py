"""Reads brat standoff files: AbstRCT, the Essays corpus, and users' own."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from antilogy.core.errors import DataError
from antilogy.core.text import Span, trimmed
from antilogy.training.corpora import files
from antilogy.training.corpora.examples import Document, Link, Split

Labels = Mapping[str, Literal["support", "attack", "none"]]

LABELS: Labels = {
    "support": "support",
    "supports": "support",
    "attack": "attack",
    "attacks": "attack",
    "partial-attack": "attack",
}
_FORUM_LABELS: Labels = {
    **dict.fromkeys(("support", "agreement", "partial_agreement"), "support"),
    **dict.fromkeys(("attack", "partial_attack", "disagreement", "partial_disagreement"), "attack"),
    **dict.fromkeys(("rebuttal", "rebuttal_attack", "undercutter", "undercutter_attack"), "attack"),
    "understand": "none",
}
_ESSAYS_VALIDATION = 40


class _Component(NamedTuple):
    kind: str
    fragments: list[Span]
    quote: str


def abstrct(folder: Path, split: Split, labels: Labels = LABELS) -> list[Document]:
    part = "dev" if split == "validation" else split
    paths = files.listed(folder / part, "*/*.ann")
    return [read_document(path, labels, shortest_gap=3) for path in paths]


def essays(folder: Path, split: Split, labels: Labels = LABELS) -> list[Document]:
    listing = re.findall(r"(essay\d+)\W+(\w+)", files.read_text(folder / "train-test-split.csv"))
    names = [name for name, part in listing if (part == "TEST") == (split == "test")]
    if split != "test":
        cut = len(names) - min(_ESSAYS_VALIDATION, len(names) // 2)
        names = names[:cut] if split == "train" else names[cut:]
    paths = {path.stem: path for path in files.listed(folder, "**/essay*.ann")}
    return [read_document(paths[name], labels) for name in names]


def brat(folder: Path, split: Split, labels: Labels = LABELS) -> list[Document]:
    """A folder for each split, or one folder, of which every sixth file validates."""
    if (folder / "train").is_dir():
        absent = split == "test" and not (folder / split).is_dir()
        paths = [] if absent else files.listed(folder / split, "**/*.ann")
    else:
        every = files.listed(folder, "**/*.ann")
        held_out = every[::6]
        rest = sorted(set(every) - set(held_out))
        paths = {"train": rest, "validation": held_out, "test": []}[split]
    return [read_document(path, labels) for path in paths]


def opening_posts(folder: Path, split: Split) -> list[Document]:
    """Of Change My View. Two blank lines end one, and several threads may share it."""
    posts: dict[str, Document] = {}
    for path in files.listed(folder, "*.ann"):
        with suppress(DataError):  # In a few threads, the offsets do not match the text.
            thread = read_document(path, _FORUM_LABELS)
            post = thread.text.partition("\n\n\n")[0]
            posts.setdefault(post.partition("\n")[0], _until(thread, len(post)))
    if not posts:
        raise DataError(f"No thread in {folder} can be read. docs/corpora.md shows the layout.")
    return list(posts.values())


def _until(document: Document, end: int) -> Document:
    spans = tuple((start, min(stop, end)) for start, stop in document.spans if start < end)
    links = tuple(link for link in document.links if max(link[:2]) < len(spans))
    theses = frozenset(each for each in document.theses or () if each < len(spans))
    return Document(document.text[:end], spans, links, theses=theses)


def read_document(path: Path, labels: Labels = LABELS, *, shortest_gap: int = 1) -> Document:
    """The propositions are the components and the text between them."""
    with files.reading(path):
        lines = [line.split("\t", 2) for line in re.split(r"[\r\n]+", files.read_text(path))]
        for cells in lines:
            if len(cells) == 1 and cells[0].strip():
                raise ValueError(f"the line that starts {cells[0][:12]!r} has no tab")
        components = {cells[0]: _component(cells) for cells in lines if cells[0].startswith("T")}
        text = _matching_text(files.read_text(path.with_suffix(".txt")), components)
        extents = {
            name: trimmed(text, component.fragments[0][0], component.fragments[-1][1])
            for name, component in components.items()
        }
        kinds = {extents[name]: component.kind.lower() for name, component in components.items()}
        spans = sorted([*kinds, *_gaps(text, list(components.values()), shortest_gap)])
        index = {name: spans.index(extent) for name, extent in extents.items()}
        relations = [cells[1] for cells in lines if cells[0].startswith("R")]
        links = tuple(filter(None, (_link(relation, index, labels) for relation in relations)))
        listed = tuple(kinds.get(span, "none") for span in spans)
        theses = frozenset(index for index, kind in enumerate(listed) if kind == "main_claim")
        attributes = [cells[1].split() for cells in lines if cells[0].startswith("A")]
        theses |= {index[words[1]] for words in attributes if words[:1] == ["Thesis"]}
        return Document(text, tuple(spans), links, listed, theses=theses or None)


def _component(cells: list[str]) -> _Component:
    kind, _, offsets = cells[1].partition(" ")
    pairs = (fragment.split() for fragment in offsets.split(";"))
    return _Component(kind, sorted((int(start), int(end)) for start, end in pairs), cells[2])


def _matching_text(text: str, components: dict[str, _Component]) -> str:
    """Files disagree on whether offsets count a BOM and the CR of CRLF, so the quotes decide."""
    unix = text.replace("\r\n", "\n")
    for candidate in (text, unix, f" {text}", f" {unix}", unix.replace("\n", "\r\n")):
        wrong = [
            name
            for name, (_, fragments, quote) in components.items()
            if " ".join(candidate[start:end] for start, end in fragments).split() != quote.split()
        ]
        if not wrong:
            return candidate
    raise ValueError(f"the offsets of {wrong[0]} do not match the .txt, which may have been edited")


def _gaps(text: str, components: list[_Component], shortest: int) -> list[Span]:
    gaps, position = [], 0
    for start, end in sorted((c.fragments[0][0], c.fragments[-1][1]) for c in components):
        if start - position >= shortest:
            gaps.append((position, start))
        position = max(position, end)
    spans = (trimmed(text, *gap) for gap in [*gaps, (position, len(text))])
    return [(start, end) for start, end in spans if start < end]


def _link(relation: str, index: dict[str, int], labels: Labels) -> Link | None:
    label, *arguments = relation.split()
    if label.lower() not in labels:
        raise ValueError(f"the relation {label} is unknown; map it under `labels` in the recipe")
    kind = labels[label.lower()]
    ends = dict(argument.split(":") for argument in arguments)
    return None if kind == "none" else Link(index[ends["Arg1"]], index[ends["Arg2"]], kind)
