"""Every corpus and format that a recipe can name, with its credit and terms."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from antilogy.core.errors import DataError
from antilogy.runtime.manifest import FamilyName
from antilogy.training.corpora import (
    arguments,
    brat,
    comments,
    facts,
    files,
    graphs,
    gum,
    microtexts,
    minimal_pairs,
    native,
    stances,
)
from antilogy.training.corpora.examples import Document, Group, Split

WRITTEN = Path(__file__).parent.parent / "written"

Reader = Callable[[Path, Split], Sequence[Group] | Sequence[Document]]

_ALL: tuple[Split, ...] = ("train", "validation", "test")
_UNTESTED: tuple[Split, ...] = ("train", "validation")
_BRAT_READERS = (brat.abstrct, brat.essays, brat.brat)


@dataclass(frozen=True)
class Corpus:
    task: FamilyName
    reader: Reader
    credit: str = "supplied by whoever trained the model"
    licence: str = "not recorded"
    commercial: bool | None = None
    upstream: str | None = None
    splits: tuple[Split, ...] = _ALL
    packaged: str | None = None
    """Its folder under `written/`, if it comes with Antilogy."""
    is_replayed: bool = True
    """Whether a retraining mixes it in, if it is packaged, though the champion never saw it."""
    texts: str | None = None
    """The corpus whose folder it reads, if it only adds labels to that."""


def _written(task: FamilyName, reader: Reader, folder: str) -> Corpus:
    credit = "model-written for Antilogy, not checked by people"
    return Corpus(task, reader, credit, "Apache-2.0", True, splits=_UNTESTED, packaged=folder)


def _labelled(
    name: str,
    texts: str,
    texts_in: Callable[[Path], Iterable[str]],
    terms: tuple[str, str, bool, str],
    splits: tuple[Split, ...] = _UNTESTED,
) -> dict[str, Corpus]:
    credit = f"texts: {terms[0]}; model-labelled for Antilogy, not checked by people"
    reader = partial(comments.labelled, name, texts_in)
    return {f"labelled-{name}": Corpus("doge", reader, credit, *terms[1:], splits, texts=texts)}


def _edited(
    name: str,
    texts: str,
    texts_in: Callable[[Path], Iterable[str]],
    terms: tuple[str, str, bool, str],
) -> dict[str, Corpus]:
    credit = f"texts: {terms[0]}; edited by program"
    reader = partial(minimal_pairs.minimal_pairs, texts_in)
    return {f"edited-{name}": Corpus("doge", reader, credit, *terms[1:], _UNTESTED, texts=texts)}


_DELTA_NLI = "https://github.com/rudinger/defeasible-nli"
_CDCP = (
    "Park and Cardie 2018", "ODbL", True,
    "https://facultystaff.richmond.edu/~jpark/data/cdcp_acl17.zip",
)  # fmt: skip
_DEBATE = (
    "Habernal et al. 2018; Hanselowski et al. 2018",
    "Apache-2.0; the commenters' own rights are not stated", True,
    "https://github.com/UKPLab/argument-reasoning-comprehension-task",
)  # fmt: skip
_POLIS = (
    "the Computational Democracy Project, gathered with Polis", "CC BY 4.0", True,
    "https://github.com/compdemocracy/openData",
)  # fmt: skip

CORPORA = {
    "perspectrum": Corpus(
        "doge", stances.perspectrum, "Chen et al. 2019", "CC BY-SA 4.0", True,
        "https://github.com/CogComp/perspectrum",
    ),
    "delta-snli": Corpus(
        "doge", stances.delta_nli, "Rudinger et al. 2020; Bowman et al. 2015 (SNLI)",
        "MIT; SNLI's sentences are CC BY-SA 4.0", True, _DELTA_NLI,
    ),
    "delta-atomic": Corpus(
        "doge", stances.delta_nli, "Rudinger et al. 2020", "MIT", True, _DELTA_NLI, _UNTESTED
    ),
    "delta-causal": Corpus(
        "doge", stances.delta_causal, "Cui et al. 2024", "MIT", True,
        "https://github.com/cui-shaobo/defeasibility-in-causality",
    ),
    "argkp": Corpus(
        "doge", stances.argkp, "Bar-Haim et al. 2020 (IBM)", "CDLA-Sharing 1.0", True,
        "https://github.com/IBM/KPA_2021_shared_task", splits=_UNTESTED,
    ),
    "room-for-debate": Corpus("doge", comments.room_for_debate, *_DEBATE),
    "convarg": Corpus(
        "doge", native.stances, "Habernal and Gurevych 2016; its contexts are model-written",
        "CC BY 4.0", True, "https://github.com/UKPLab/acl2016-convincing-arguments", ("train",),
    ),
    "valueeval": Corpus(
        "doge", native.stances, "Mirzakhmedova et al. 2023", "CC BY-SA 4.0", True,
        "https://touche.webis.de/semeval23/touche23-web", ("train",),
    ),
    "xstance": Corpus(
        "doge", comments.xstance, "Vamvas and Sennrich 2020", "CC BY-NC 4.0", False,
        "https://github.com/ZurichNLP/xstance",
    ),
    **_labelled("debates", "room-for-debate", comments.debate_texts, _DEBATE),
    **_labelled("polis", "polis-more", comments.polis_texts, _POLIS),
    **_labelled("polis-languages", "polis-more", comments.polis_texts, _POLIS),
    **_labelled("cdcp", "cdcp", comments.cdcp_texts, _CDCP, ("train",)),
    **_labelled("off-topic", "polis", comments.polis_texts, _POLIS, ("test",)),
    **_labelled("implied-polis", "polis-more", comments.polis_texts, _POLIS, ("train",)),
    **_labelled("opposed-polis-languages", "polis-more", comments.polis_texts, _POLIS, ("train",)),
    **_edited("debates", "room-for-debate", comments.debate_texts, _DEBATE),
    **_edited("cdcp", "cdcp", comments.cdcp_texts, _CDCP),
    "written-facts": _written("doge", facts.templates, "facts"),
    "written-opinions": _written("doge", native.groups, "opinions"),
    "written-replies": _written("doge", native.groups, "replies"),
    "written-comments": _written("doge", native.groups, "comments"),
    "written-findings": _written("doge", native.groups, "findings"),
    "written-distinctions": _written("doge", native.groups, "distinctions"),
    "written-points": _written("doge", native.points, "points"),
    "written-groups": _written("doge", native.groups, "groups"),
    "written-pairs": _written("doge", native.pairs, "pairs"),
    "written-languages": replace(_written("doge", native.groups, "languages"), is_replayed=False),
    "written-language-replies": replace(
        _written("doge", native.groups, "language-replies"), is_replayed=False
    ),
    "written-language-pairs": replace(
        _written("doge", native.pairs, "language-pairs"), is_replayed=False
    ),
    "stances": Corpus("doge", native.stances),
    "unlabelled": Corpus("doge", native.unlabelled, splits=("train",)),
    "groups": Corpus("doge", native.groups),
    "points": Corpus("doge", native.points),
    "pairs": Corpus("doge", native.pairs),
    "templates": Corpus("doge", facts.templates),
    "quadruples": Corpus("doge", stances.quadruples),
    "cdcp": Corpus("ecase", arguments.cdcp, *_CDCP),
    "abstrct": Corpus(
        "ecase", brat.abstrct, "Mayer et al. 2020", "CC BY-NC-SA 4.0", False,
        "https://gitlab.com/tomaye/abstrct",
    ),
    "microtexts": Corpus(
        "ecase", microtexts.microtexts, "Peldszus and Stede 2016; Skeppstedt et al. 2018",
        "CC BY-NC-SA 4.0", False, "https://github.com/peldszus/arg-microtexts",
    ),
    "echr": Corpus(
        "ecase", arguments.echr, "Poudyal et al. 2020", "none published", False,
        "https://di.uevora.pt/~pq/echr",
    ),
    "essays": Corpus(
        "ecase", brat.essays, "Stab and Gurevych 2017", "its own, which forbids redistribution",
        None, "https://tudatalib.ulb.tu-darmstadt.de/handle/tudatalib/2422",
    ),
    "ampere": Corpus(
        "ecase", arguments.ampere, "Hua and Wang 2022", upstream="https://zenodo.org/record/6362430"
    ),
    "change-my-view": Corpus(
        "ecase", brat.opening_posts, "Hidey et al. 2017; Chakrabarty et al. 2019", "none published",
        False, "https://github.com/chridey/change-my-view-modes", ("test",),
    ),
    "labelled-gum": Corpus(
        "ecase", gum.labelled_documents,
        "texts: Zeldes 2017 and GUM's sources; model-labelled for Antilogy, not checked by people",
        "CC BY-NC-SA 4.0", False, "https://github.com/amir-zeldes/gum", _UNTESTED, texts="gum",
    ),
    "labelled-comments": Corpus(
        "ecase", graphs.debate_comments,
        f"texts: {_DEBATE[0]}; model-labelled for Antilogy, not checked by people",
        *_DEBATE[1:], _UNTESTED, texts="room-for-debate",
    ),
    "written-documents": _written("ecase", native.documents, "documents"),
    "written-essays": replace(_written("ecase", native.documents, "essays"), is_replayed=False),
    "written-arguments": replace(
        _written("ecase", native.documents, "arguments"), splits=_ALL, is_replayed=False
    ),
    "documents": Corpus("ecase", native.documents),
    "brat": Corpus("ecase", brat.brat),
}  # fmt: skip


def names(task: str) -> list[str]:
    return [name for name, corpus in CORPORA.items() if corpus.task == task]


def folder_of(name: str, data: Path, path: str | None = None) -> Path:
    corpus = CORPORA[name]
    return WRITTEN / corpus.packaged if corpus.packaged else data / (path or corpus.texts or name)


def read(
    name: str,
    data: Path,
    split: Split,
    *,
    path: str | None = None,
    labels: brat.Labels | None = None,
) -> Sequence[Group] | Sequence[Document]:
    """One split of a corpus that lies in `data/path`, by default `data/name`."""
    corpus = CORPORA[name]
    if split not in corpus.splits:
        return []
    folder = folder_of(name, data, path)
    if not folder.is_dir():
        where = f" from {corpus.upstream}" if corpus.upstream else ""
        raise DataError(f"There is no folder {folder}. Put {corpus.texts or name}{where} there.")
    reader = corpus.reader
    if labels:
        if reader not in _BRAT_READERS:
            raise DataError(f"{name} is not a brat corpus. Remove its `labels` from the recipe.")
        merged = {**brat.LABELS, **{label.lower(): kind for label, kind in labels.items()}}
        reader = partial(reader, labels=merged)
    with files.reading(folder):
        return reader(folder, split)
