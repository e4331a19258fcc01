"""Readers for real people's comments, and for the labels that Antilogy adds to them."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from antilogy.core.errors import DataError
from antilogy.doge.settings import NEUTRAL
from antilogy.training.corpora import files, native
from antilogy.training.corpora.examples import Group, Split

LABELLED = Path(__file__).parent.parent / "labelled"


def room_for_debate(folder: Path, split: Split) -> list[Group]:
    """Each comment is listed under both of its debate's claims. Training takes one at a time."""
    by_comments: dict[object, list[Group]] = {}
    for group in native.stances(folder, split):
        statements = tuple(
            each._replace(reason="no_side") if each.camp == NEUTRAL else each
            for each in group.statements
        )
        key = frozenset(each.text for each in statements) if split == "train" else group.context
        by_comments.setdefault(key, []).append(Group(group.context, statements))
    return [
        replace(first, reversals=tuple(each.context for each in others))
        for first, *others in by_comments.values()
    ]


def xstance(folder: Path, split: Split) -> list[Group]:
    """A question's English wording is one more form of it, so contexts may cross languages."""
    english = dict(
        files.read_split(folder, split, lambda row: (row["context"], row.get("context_en")))
    )
    return [
        replace(group, rephrasings=(other,)) if (other := english.get(group.context)) else group
        for group in native.stances(folder, split)
    ]


def reference(text: str) -> str:
    """What stands for a text in a file of labels. Spacing does not count."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]


def labelled(
    name: str, texts_in: Callable[[Path], Iterable[str]], folder: Path, split: Split
) -> list[Group]:
    """The labels in `labelled/NAME`, joined with the texts of the corpus in `folder`."""
    texts = {reference(text): text for text in texts_in(folder)}
    groups = native.groups(LABELLED / name, split)
    if missing := {each.text for group in groups for each in group.statements} - texts.keys():
        raise DataError(
            f"{folder} lacks {len(missing):,} of the texts that {name} has labels for. "
            "docs/corpora.md lists the files that it needs."
        )
    return [
        replace(group, statements=tuple(s._replace(text=texts[s.text]) for s in group.statements))
        for group in groups
    ]


def polis_texts(folder: Path) -> Iterable[str]:
    for path in files.listed(folder, "*.csv"):
        yield from files.read_table(path, lambda row: row["comment-body"])


def cdcp_texts(folder: Path) -> Iterable[str]:
    return map(files.read_text, files.listed(folder, "train/*.txt"))


def debate_texts(folder: Path) -> Iterable[str]:
    groups = (*native.stances(folder, "train"), *native.stances(folder, "validation"))
    return (each.text for group in groups for each in group.statements)
