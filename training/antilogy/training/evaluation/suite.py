"""Runs every measurement that the data at hand allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from antilogy.core.errors import DataError
from antilogy.runtime.manifest import FamilyName
from antilogy.runtime.sequences import Array
from antilogy.training.corpora import catalogue, files
from antilogy.training.corpora.examples import Group, Split
from antilogy.training.evaluation import camps, structure, testsets
from antilogy.training.evaluation.dichotomy import (
    DogeJudge,
    Embedded,
    calibration,
    verdict_accuracy,
    verdict_recall,
)
from antilogy.training.evaluation.figures import Figure, bootstrap, percentage
from antilogy.training.evaluation.structure import EcaseJudge, Graphs

_NEUTRALS = "neutrals="
_BENCHMARKS = {
    "doge": (
        "room-for-debate",
        "labelled-off-topic",
        "perspectrum",
        "delta-snli",
        "delta-causal",
        "argkp",
    ),
    "ecase": ("cdcp", "abstrct", "microtexts", "change-my-view"),
}


@dataclass(frozen=True)
class Section:
    """One corpus's figures, and what the report draws of it."""

    name: str
    figures: list[Figure]
    embedded: list[Embedded] = field(default_factory=list)
    graphs: list[Graphs] = field(default_factory=list)
    confusions: dict[str, dict[str, int]] = field(default_factory=dict)


@dataclass(frozen=True)
class Suite:
    data: Path
    corpora: Sequence[str]
    """Each is NAME, FORMAT=FOLDER, checks or neutrals=SCENARIO. With none, what `data` holds."""
    split: Split
    cases: Path | None

    @property
    def has_checks(self) -> bool:
        return (
            testsets.CHECKS in self.corpora
            if self.corpora
            else (self.data / testsets.CHECKS).is_dir()
        )

    def doge(self, judge: DogeJudge, backbone: DogeJudge | None = None) -> Iterator[Section]:
        """The untuned `backbone` is measured on real text and the hard cases alone."""
        neutrals, corpora = self._neutrals(), self._read("doge")
        if judge.has_heads:
            theirs = self._real_text(backbone) if backbone else None
            for section in self._real_text(judge):
                yield _beside(section, next(theirs)) if theirs else section
        for name, groups in corpora:
            yield _corpus(name, groups, judge)
        pooled = []
        for scenario, rows in neutrals.items():
            pooled += (mix := judge.even_mix(rows))
            figures = [*judge.neutrals(rows), *calibration(mix)]
            yield Section(f"neutrals: {scenario}", figures, judge.embed(rows))
        if pooled and len(neutrals) > 1:
            yield Section("neutrals: all", [*calibration(pooled)])
        if self.cases and judge.has_heads:
            for form, units in testsets.everyday_groups(self.cases).items():
                yield Section(f"everyday groups: {form}", [verdict_recall(judge.verdicts(units))])
            pairs = judge.verdicts(testsets.everyday_pairs(self.cases))
            yield Section("everyday pairs", [verdict_accuracy(pairs)])
            for name, path in self._case_files("*fact-pairs"):
                yield Section(name, [*judge.clashes(testsets.fact_pairs(path))])

    def ecase(self, judge: EcaseJudge) -> Iterator[Section]:
        for name, documents in self._read("ecase"):
            if any(each.theses for each in documents):  # Given propositions have no paragraphs.
                yield Section(name, [*judge.from_raw_text(documents)])
                continue
            graphs = judge.graphs(documents)
            figures = [*structure.figures(graphs), *judge.from_raw_text(documents)]
            if name.startswith("abstrct "):
                figures += judge.by_layout(documents)
            yield Section(name, figures, graphs=graphs)
        if self.cases:
            everyday = testsets.everyday_documents(self.cases)
            yield Section("everyday documents", [*judge.from_raw_text(everyday)])

    def _real_text(self, judge: DogeJudge) -> Iterator[Section]:
        service, model = judge.service, judge.model
        placed: dict[str, Array] = {}

        def checks(names: Sequence[str]) -> Iterator[Section]:
            for name, groups in testsets.checks(self.data / testsets.CHECKS, names).items():
                placed[name] = rows = camps.placements(service, model, camps.sampled(groups))
                figures, confusions = [*camps.figures(rows)], camps.confusions(rows)
                yield Section(f"checks: {name}", figures, confusions=confusions)

        if self.has_checks:
            yield from checks(testsets.REAL_TEXT)
            yield Section("checks: all", [*camps.overall(placed)])
            if (path := self.data / testsets.SEATTLE).exists():
                agreement = camps.agreement(service, model, testsets.seattle(path))
                yield Section("Seattle, as a claim, a question and a topic", [agreement])
        if testsets.OTHER_LANGUAGES in self.corpora:
            yield from checks([testsets.OTHER_LANGUAGES])
        for name, path in self._case_files("*hard-stances"):
            yield Section(name, [*_hard_stances(testsets.hard_stances(path), judge)])
        for name, path in self._case_files("evidence-pairs"):
            yield Section(name, [verdict_accuracy(judge.verdicts(testsets.evidence_pairs(path)))])

    def _case_files(self, pattern: str) -> list[tuple[str, Path]]:
        paths = sorted(self.cases.glob(f"{pattern}.jsonl")) if self.cases else []
        return [(path.stem.replace("-", " "), path) for path in paths]

    def _neutrals(self) -> dict[str, list[Group]]:
        path = self.data / testsets.NEUTRALS
        if not self.corpora:
            return testsets.neutrals(path) if path.exists() else {}
        wanted = [
            each.removeprefix(_NEUTRALS) for each in self.corpora if each.startswith(_NEUTRALS)
        ]
        found = testsets.neutrals(path) if wanted else {}
        with files.reading(path):
            return {scenario: found[scenario] for scenario in wanted}

    def _read(self, task: FamilyName) -> list[tuple[str, Sequence[Any]]]:
        """All at once, so that a bad file shows before the first long wait."""
        present = (n for n in _BENCHMARKS[task] if catalogue.folder_of(n, self.data).is_dir())
        entries = self.corpora or list(present)
        if not entries and not self.cases and not (task == "doge" and self.has_checks):
            raise DataError(
                f"{self.data} holds none of {', '.join(_BENCHMARKS[task])}. "
                "Get one with `antilogy corpora fetch`, or name your own with --corpus."
            )
        checks = (testsets.CHECKS, testsets.OTHER_LANGUAGES)
        corpora = (e for e in entries if e not in checks and not e.startswith(_NEUTRALS))
        return [self._read_one(entry, task) for entry in corpora]

    def _read_one(self, entry: str, task: FamilyName) -> tuple[str, Sequence[Any]]:
        name, _, path = entry.partition("=")
        known = catalogue.names(task)
        if name not in known:
            raise DataError(f"--corpus names {name}. For this model use one of {', '.join(known)}.")
        for split in (self.split, "validation"):
            if examples := catalogue.read(name, self.data, split, path=path or None):
                return f"{path or name} ({split})", examples
        raise DataError(f"{entry} has no test or validation examples.")


def _corpus(name: str, groups: Sequence[Group], judge: DogeJudge) -> Section:
    embedded = judge.embed(groups)
    figures = [
        *judge.sides(embedded),
        *judge.neutrals(groups),
        *calibration(judge.even_mix(groups)),
    ]
    if not judge.has_heads:
        return Section(name, figures, embedded)
    rows = camps.placements(judge.service, judge.model, groups)
    figures += [*camps.figures(rows), *judge.same_points(groups)]
    return Section(name, figures, embedded, confusions=camps.confusions(rows))


def _hard_stances(cases: Sequence[testsets.HardStance], judge: DogeJudge) -> Iterator[Figure]:
    answers = camps.place(judge.service, judge.model, [each.group for each in cases])
    right: dict[str, list[Array]] = {}
    for case, (said,) in zip(cases, answers, strict=True):
        pooled = "no stance" if case.kind in ("off topic", "no answer") else "the others"
        for name in (pooled, case.kind):
            right.setdefault(name, []).append(np.array([said.camp in case.camps]))
    return (bootstrap(f"accuracy: {name}", units, percentage) for name, units in right.items())


def _beside(ours: Section, backbone: Section) -> Section:
    theirs = (each._replace(metric=f"backbone's {each.metric}") for each in backbone.figures)
    return replace(ours, figures=[*ours.figures, *theirs])
