"""How often an audit's intervals hold the true share, and how wide they are.

python benchmarks/audit.py             # From the stored answers.
python benchmarks/audit.py --data DIR  # First ask the bundled model again, and store that.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from antilogy.analyses.audit import estimate, wilson
from antilogy.analyses.polarization.estimates import probabilities
from antilogy.client import Client
from antilogy.core.replies import CAMPS

ANSWERS = Path(__file__).with_name("audit-answers.json")
"""For each row, people's label and the model's probabilities. It holds no text."""
FILES = ("consultation", "tweets", "reviews")
SIZES = (50, 100, 300)
ROWS = 10_000
SMALL = 0.05


class Table(NamedTuple):
    name: str
    labels: np.ndarray
    """(rows,): each one's place in CAMPS."""
    predicted: np.ndarray
    """(rows, camps)."""


class Outcome(NamedTuple):
    share: float
    coverage: float
    width: float
    plain_width: float
    """Of Wilson's interval from the sample alone, with the same correction for the rows read."""


def record(data: Path) -> None:
    answers = defaultdict(list)
    with Client() as client:
        for name in FILES:
            by_context = defaultdict(list)
            for line in (data / "checks" / f"{name}.jsonl").read_text().splitlines():
                row = json.loads(line)
                by_context[row["context"]].append(row)
            for context, rows in by_context.items():
                reply = client.polarization(context, [row["text"] for row in rows])
                for row, placed in zip(rows, reply.statements, strict=True):
                    shares = (round(each, 3) for each in probabilities(dict(placed)).values())
                    answers[name].append([CAMPS.index(row["camp"]), *shares])
    ANSWERS.write_text(json.dumps({"model": reply.model.digest, **answers}) + "\n")


def tables() -> Iterator[Table]:
    """Each file as it is, and large tables drawn from it in which each camp in turn is small."""
    stored, chance = json.loads(ANSWERS.read_text()), np.random.default_rng(0)
    for name in FILES:
        rows = np.array(stored[name])
        labels, predicted = rows[:, 0].astype(int), rows[:, 1:]
        yield Table(name, labels, predicted)
        for small, camp in enumerate(CAMPS):
            sizes = np.roll(np.array([SMALL, 0.6, 0.4 - SMALL]) * ROWS, small).round().astype(int)
            picks = (
                chance.choice(np.flatnonzero(labels == n), size) for n, size in enumerate(sizes)
            )
            taken = np.concatenate(list(picks))
            yield Table(f"{name}, few {camp}", labels[taken], predicted[taken])


def simulate(table: Table, size: int, audits: int) -> list[Outcome]:
    """One for each camp."""
    chance, rows = np.random.default_rng(size), len(table.labels)
    truths, expected = np.bincount(table.labels) / rows, table.predicted.mean(0)
    sums, kept = np.zeros((len(CAMPS), 3)), np.ones(size, bool)
    for _ in range(audits):
        sample = chance.choice(rows, size, replace=False)
        for camp, truth in enumerate(truths):
            found = table.labels[sample] == camp
            ours = estimate(found, kept, table.predicted[sample, camp], expected[camp], rows)
            plain = wilson(found.mean(), size, 1 - size / rows)
            holds = ours.low - 1e-9 <= truth <= ours.high + 1e-9
            sums[camp] += holds, ours.high - ours.low, plain.high - plain.low
    return [Outcome(truth, *each) for truth, each in zip(truths, sums / audits, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--audits", type=int, default=2000)
    arguments = parser.parse_args()
    if arguments.data:
        record(arguments.data)
    groups = defaultdict(list)
    for table in tables():
        right = (table.predicted.argmax(1) == table.labels).mean()
        print(f"{table.name}: {len(table.labels):,} rows, {right:.0%} right")
        for size in (each for each in SIZES if each < len(table.labels)):
            for outcome in simulate(table, size, arguments.audits):
                groups[size, "5%" if outcome.share == SMALL else "others"].append(outcome)
    print("audit, camps, cases, mean coverage, least, width, sample alone, worst ratio")
    for (size, kind), outcomes in sorted(groups.items()):
        _, coverage, width, plain = np.array(outcomes).T
        figures = (coverage.mean(), coverage.min(), width.mean(), plain.mean(), max(width / plain))
        print(size, kind, len(outcomes), *(f"{each:.1%}" for each in figures), sep=", ")


if __name__ == "__main__":
    main()
