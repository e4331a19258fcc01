"""Joins real people's texts with the graphs that Antilogy adds to them."""

from itertools import pairwise
from pathlib import Path
from typing import Any

from antilogy.core.text import trimmed
from antilogy.training.corpora import files
from antilogy.training.corpora.comments import LABELLED, debate_texts, reference
from antilogy.training.corpora.examples import Document, Link, Split


def labelled(text: str, labels: Any) -> Document:
    spans = tuple(trimmed(text, *span) for span in pairwise([*labels["starts"], len(text)]))
    links = [Link(source, target, "support") for source, target in labels["support"]]
    links += [Link(source, target, "attack") for source, target in labels["attack"]]
    return Document(text, spans, tuple(links), theses=frozenset(labels["theses"]))


def debate_comments(folder: Path, split: Split) -> list[Document]:
    """The offsets count in the words joined by single spaces, as the reference does."""
    texts = {reference(text): " ".join(text.split()) for text in debate_texts(folder)}

    def document(labels: Any) -> Document:
        if labels["reference"] not in texts:
            raise ValueError(f"{folder} lacks a comment that was labelled")
        return labelled(texts[labels["reference"]], labels)

    return files.read_split(LABELLED / "comments", split, document)
