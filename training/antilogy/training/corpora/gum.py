"""Whole documents of the GUM corpus, with the graphs that Antilogy adds to them."""

import re
from pathlib import Path
from typing import Any

from antilogy.training.corpora import files, graphs
from antilogy.training.corpora.comments import LABELLED, reference
from antilogy.training.corpora.examples import Document, Split

_STARTS_PARAGRAPH = re.compile(r"\b(?:para|item|caption)=")
_TOKENISED_SPACE = re.compile(
    r" (?=[,.;:?!%)\]”]|(?:n['’]t|['’](?:s|re|ve|ll|d|m))\b)|(?<=[(\[“$]) | (?=- )|(?<= -) "
)


def labelled_documents(folder: Path, split: Split) -> list[Document]:
    def document(labels: Any) -> Document:
        text = text_of(path := folder / f"{labels['document']}.rsd")
        if reference(text) != labels["reference"]:
            raise ValueError(f"{path} is not the edition that was labelled")
        return graphs.labelled(text, labels)

    return files.read_split(LABELLED / "gum", split, document)


def text_of(path: Path) -> str:
    """Its discourse units as running text, with most of the spaces that tokenising added gone."""
    text, was_heading = "", False
    for line in filter(str.strip, files.read_text(path).splitlines()):
        _, unit, _, _, _, features, *_ = line.split("\t")
        is_heading = "heading=" in features
        breaks = is_heading != was_heading or _STARTS_PARAGRAPH.search(features)
        text += ("\n\n" if breaks else " ") + unit
        was_heading = is_heading
    return _TOKENISED_SPACE.sub("", text.strip())
