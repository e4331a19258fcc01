"""What a retraining learns from: users' examples, and as much again of the general task."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from antilogy.core.errors import DataError
from antilogy.core.labels import Example
from antilogy.core.records import Source
from antilogy.runtime.manifest import Manifest
from antilogy.training.corpora import catalogue
from antilogy.training.corpora.examples import Document, Group
from antilogy.training.recipe import Data, Recipe
from antilogy.training.retraining.examples import for_training
from antilogy.training.run import read_dataset, source_of
from antilogy.training.trainee import Dataset

_OWN = "examples"
_OWN_PASSES = 2  # In each epoch.


def mixture(
    champion: Manifest, recipe: Recipe, examples: Sequence[Example], data: str | None
) -> tuple[list[Dataset[Any]], list[Source]]:
    """Each replayed corpus gives about the same amount of text."""
    own = for_training(examples)
    datasets: list[Dataset[Any]] = [Dataset(_OWN, own, [], _OWN_PASSES)]
    sources = [
        Source(
            name=_OWN,
            credit="this installation's users",
            licence="not recorded",
            commercial=None,
            examples=len(examples),
        ),
    ]
    entries = _replayed(champion, recipe, data)
    wanted = _OWN_PASSES * _characters(own) / len(entries)
    for entry in entries:
        dataset = read_dataset(entry, Path(data or ""), recipe)
        share = wanted / max(1, _characters(dataset.train))
        datasets.append(replace(dataset, validation=[], repeat=min(1, share)))
        sources.append(source_of(entry, dataset))
    return datasets, sources


def _characters(corpus: Sequence[Group | Document]) -> int:
    return sum(
        len(each.text)
        if isinstance(each, Document)
        else sum(len(each.context) + len(statement.text) for statement in each.statements)
        for each in corpus
    )


def _replayed(champion: Manifest, recipe: Recipe, data: str | None) -> list[Data]:
    """The written data, and those of the champion's corpora that the schedule's folder holds."""
    learnt = {source.name for source in champion.sources}
    corpora = ((name, catalogue.CORPORA[name]) for name in catalogue.names(recipe.task))
    written = [
        n for n, corpus in corpora if corpus.packaged and (corpus.is_replayed or n in learnt)
    ]
    entries = [Data(corpus=name) for name in written]
    if data is None:
        return entries
    others = [
        each
        for each in recipe.data
        if each.corpus not in written and each.repeat and each.corpus != "unlabelled"
    ]
    present = [
        each for each in others if catalogue.folder_of(each.corpus, Path(data), each.path).is_dir()
    ]
    if not present:
        names = ", ".join(each.name for each in others)
        raise DataError(f"{data} holds none of the champion's corpora: {names}.")
    return entries + present
