"""Runs every measurement that the data at hand allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from antilogy.core.errors import DataError
from antilogy.runtime.manifest import Method
from antilogy.training.corpora import catalogue, files
from antilogy.training.corpora.examples import Group, Split
from antilogy.training.evaluation import probes, structure
from antilogy.training.evaluation.dichotomy import (
    DogeJudge,
    Embedded,
    calibration,
    verdict_accuracy,
    verdict_recall,
)
from antilogy.training.evaluation.figures import Figure
from antilogy.training.evaluation.structure import EcaseJudge, Graphs

_NEUTRALS = "neutrals="
_BENCHMARKS = {
    "doge": ("perspectrum", "delta-snli", "delta-causal", "argkp"),
    "ecase": ("cdcp", "abstrct", "microtexts"),
}


@dataclass(frozen=True)
class Section:
    """One corpus's figures, and what the report draws of it."""

    name: str
    figures: list[Figure]
    embedded: list[Embedded] = field(default_factory=list)
    graphs: list[Graphs] = field(default_factory=list)


@dataclass(frozen=True)
class Suite:
    data: Path
    corpora: Sequence[str]
    """Each is NAME, FORMAT=FOLDER or neutrals=SCENARIO. With none, what `data` holds."""
    split: Split
    cases: Path | None

    def doge(self, judge: DogeJudge) -> Iterator[Section]:
        neutrals = self._neutrals()
        for name, groups in self._read("doge"):
            embedded = judge.embed(groups)
            figures = [*judge.sides(embedded), *judge.neutrals(groups)]
            yield Section(name, [*figures, *calibration(judge.even_mix(groups))], embedded)
        pooled = []
        for scenario, rows in neutrals.items():
            pooled += (mix := judge.even_mix(rows))
            figures = [*judge.neutrals(rows), *calibration(mix)]
            yield Section(f"neutrals: {scenario}", figures, judge.embed(rows))
        if pooled and len(neutrals) > 1:
            yield Section("neutrals: all", [*calibration(pooled)])
        if self.cases and judge.has_heads:
            for form, units in probes.everyday_groups(self.cases).items():
                yield Section(f"everyday groups: {form}", [verdict_recall(judge.verdicts(units))])
            pairs = judge.verdicts(probes.everyday_pairs(self.cases))
            yield Section("everyday pairs", [verdict_accuracy(pairs)])

    def ecase(self, judge: EcaseJudge) -> Iterator[Section]:
        for name, documents in self._read("ecase"):
            graphs = judge.graphs(documents)
            figures = [*structure.figures(graphs), judge.from_raw_text(documents)]
            yield Section(name, figures, graphs=graphs)
        if self.cases:
            everyday = probes.everyday_documents(self.cases)
            yield Section("everyday documents", [judge.from_raw_text(everyday)])

    def _neutrals(self) -> dict[str, list[Group]]:
        path = self.data / probes.NEUTRALS
        if not self.corpora:
            return probes.neutrals(path) if path.exists() else {}
        wanted = [
            each.removeprefix(_NEUTRALS) for each in self.corpora if each.startswith(_NEUTRALS)
        ]
        found = probes.neutrals(path) if wanted else {}
        with files.reading(path):
            return {scenario: found[scenario] for scenario in wanted}

    def _read(self, task: Method) -> list[tuple[str, Sequence[Any]]]:
        """All at once, so that a bad file shows before the first long wait."""
        entries = self.corpora or [n for n in _BENCHMARKS[task] if (self.data / n).is_dir()]
        if not entries and not self.cases:
            raise DataError(
                f"{self.data} holds none of {', '.join(_BENCHMARKS[task])}. "
                "Get one with `antilogy corpora fetch`, or name your own with --corpus."
            )
        return [self._read_one(entry, task) for entry in entries if not entry.startswith(_NEUTRALS)]

    def _read_one(self, entry: str, task: Method) -> tuple[str, Sequence[Any]]:
        name, _, path = entry.partition("=")
        known = catalogue.names(task)
        if name not in known:
            raise DataError(f"--corpus names {name}. For this model use one of {', '.join(known)}.")
        for split in (self.split, "validation"):
            if examples := catalogue.read(name, self.data, split, path=path or None):
                return f"{path or name} ({split})", examples
        raise DataError(f"{entry} has no test or validation examples.")
