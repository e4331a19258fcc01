"""Every corpus and format that a recipe can name, with its credit and terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from antilogy.core.errors import DataError
from antilogy.runtime.manifest import Method
from antilogy.training.corpora import arguments, brat, files, microtexts, native, stances
from antilogy.training.corpora.examples import Document, Group, Split

WRITTEN = Path(__file__).parent.parent / "written"

Reader = Callable[[Path, Split], Sequence[Group] | Sequence[Document]]

_ALL: tuple[Split, ...] = ("train", "validation", "test")
_UNTESTED: tuple[Split, ...] = ("train", "validation")
_BRAT_READERS = (brat.abstrct, brat.essays, brat.brat)


@dataclass(frozen=True)
class Corpus:
    task: Method
    reader: Reader
    credit: str = "supplied by whoever trained the model"
    licence: str = "not recorded"
    commercial: bool | None = None
    upstream: str | None = None
    splits: tuple[Split, ...] = _ALL
    packaged: str | None = None
    """Its folder under `written/`, if it comes with Antilogy."""


def _written(task: Method, reader: Reader, folder: str) -> Corpus:
    credit = "model-written for Antilogy, not checked by people"
    return Corpus(task, reader, credit, "Apache-2.0", True, splits=_UNTESTED, packaged=folder)


_DELTA_NLI = ("Rudinger et al. 2020", "MIT", True, "https://github.com/rudinger/defeasible-nli")

CORPORA = {
    "perspectrum": Corpus(
        "doge", stances.perspectrum, "Chen et al. 2019", "CC BY-SA 4.0", True,
        "https://github.com/CogComp/perspectrum",
    ),
    "delta-snli": Corpus("doge", stances.delta_nli, *_DELTA_NLI),
    "delta-atomic": Corpus("doge", stances.delta_nli, *_DELTA_NLI, splits=_UNTESTED),
    "delta-causal": Corpus(
        "doge", stances.delta_causal, "Cui et al. 2024", "MIT", True,
        "https://github.com/cui-shaobo/defeasibility-in-causality",
    ),
    "argkp": Corpus(
        "doge", stances.argkp, "Bar-Haim et al. 2020 (IBM)", "CDLA-Sharing 1.0", True,
        "https://github.com/IBM/KPA_2021_shared_task", splits=_UNTESTED,
    ),
    "written-groups": _written("doge", native.groups, "groups"),
    "written-pairs": _written("doge", native.pairs, "pairs"),
    "groups": Corpus("doge", native.groups),
    "pairs": Corpus("doge", native.pairs),
    "quadruples": Corpus("doge", stances.quadruples),
    "cdcp": Corpus(
        "ecase", arguments.cdcp, "Park and Cardie 2018", "ODbL", True,
        "https://facultystaff.richmond.edu/~jpark/data/cdcp_acl17.zip",
    ),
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
    "written-documents": _written("ecase", native.documents, "documents"),
    "documents": Corpus("ecase", native.documents),
    "brat": Corpus("ecase", brat.brat),
}  # fmt: skip


def names(task: str) -> list[str]:
    return [name for name, corpus in CORPORA.items() if corpus.task == task]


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
    folder = WRITTEN / corpus.packaged if corpus.packaged else data / (path or name)
    if not folder.is_dir():
        where = f" from {corpus.upstream}" if corpus.upstream else ""
        raise DataError(f"There is no folder {folder}. Put {name}{where} there.")
    reader = corpus.reader
    if labels:
        if reader not in _BRAT_READERS:
            raise DataError(f"{name} is not a brat corpus. Remove its `labels` from the recipe.")
        merged = {**brat.LABELS, **{label.lower(): kind for label, kind in labels.items()}}
        reader = partial(reader, labels=merged)
    with files.reading(folder):
        return reader(folder, split)
