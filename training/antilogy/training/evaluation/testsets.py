"""Reads the files that are only ever evaluated on: neutrals, real text and everyday cases."""

from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from antilogy.core.replies import VERDICTS, Verdict
from antilogy.doge.settings import AGAINST, FOR, NEUTRAL
from antilogy.training.corpora import files, native
from antilogy.training.corpora.examples import Document, Group, Link, Statement
from antilogy.training.doge.draws import verdict_of
from antilogy.training.doge.metrics import Question

NEUTRALS = "neutrals-dev.jsonl"
CHECKS = "checks"
REAL_TEXT = ("consultation", "topics", "tweets", "climate", "health", "reviews")
"""The files in `checks` whose mean is the real-text score."""
OTHER_LANGUAGES = "consultation-other-languages"
SEATTLE = "polis/seattle-15-per-hour.comments.csv"

_SEATTLE_WORDINGS = (
    "Seattle should raise the minimum wage to $15 an hour.",
    "Should Seattle raise the minimum wage to $15 an hour?",
    "A $15 minimum wage",
)
_EVIDENCE: dict[str, Verdict] = {
    "supports": "aligned",
    "contradicts": "opposed",
    "neither": "unrelated",
}


class HardStance(NamedTuple):
    kind: str
    group: Group
    camps: list[str]
    """Any of them is right."""


def neutrals(path: Path) -> dict[str, list[Group]]:
    """By scenario. A row is a group of its source, the opposite statements and its neutral."""

    def parse(row: Any) -> tuple[str, Group]:
        own, other = {"positive": (FOR, AGAINST), "negative": (AGAINST, FOR)}[row["side"]]
        opposite = (Statement(text, other) for text in row["opposite"])
        statements = (Statement(row["source"], own), *opposite, Statement(row["neutral"], NEUTRAL))
        return row["scenario"], Group(row["context"], statements)

    found: dict[str, list[Group]] = {}
    for scenario, group in files.read_json_lines(path, parse):
        found.setdefault(scenario, []).append(group)
    return found


def checks(folder: Path, names: Sequence[str] = REAL_TEXT) -> dict[str, list[Group]]:
    return {name: native.stance_file(folder / f"{name}.jsonl") for name in names}


def seattle(path: Path) -> list[Group]:
    """The same comments under a claim, a question and a topic."""
    statements = tuple(files.read_table(path, lambda row: Statement(row["comment-body"], None)))
    return [Group(context, statements) for context in _SEATTLE_WORDINGS]


def hard_stances(path: Path) -> list[HardStance]:
    def parse(row: Any) -> HardStance:
        group = Group(row["context"], (Statement(row["text"], None),))
        return HardStance(row["kind"], group, row["camps"])

    return files.read_json_lines(path, parse)


def evidence_pairs(path: Path) -> list[list[Question]]:
    """The claim is both the context and one of the two statements."""

    def parse(row: Any) -> list[Question]:
        return [Question(row["claim"], row["claim"], row["text"], _EVIDENCE[row["verdict"]])]

    return files.read_json_lines(path, parse)


def everyday_groups(folder: Path) -> dict[str, list[list[Question]]]:
    """Every pair of each group, under each form of its context, and as a claim in capitals."""

    def read(form: str, case: Callable[[str], str]) -> list[list[Question]]:
        def parse(row: Any) -> list[Question]:
            camps = {"positive": FOR, "negative": AGAINST, "neutral": NEUTRAL}
            statements = [(case(text), camp) for name, camp in camps.items() for text in row[name]]
            return [
                Question(case(row["contexts"][form]), x, y, verdict_of(a, b))
                for (x, a), (y, b) in combinations(statements, 2)
            ]

        return files.read_json_lines(folder / "everyday-groups.jsonl", parse)

    forms = {form: read(form, str) for form in ("claim", "question", "topic")}
    return forms | {"capitals": read("claim", str.upper)}


def everyday_pairs(folder: Path) -> list[list[Question]]:
    def parse(row: Any) -> list[Question]:
        verdict = VERDICTS[VERDICTS.index(row["relation"])]
        return [Question(row["context"], row["x"], row["y"], verdict)]

    return files.read_json_lines(folder / "everyday-pairs.jsonl", parse)


def fact_pairs(path: Path) -> list[Question]:
    """A look-alike may be aligned or unrelated. It is listed as the latter."""

    def parse(row: Any) -> Question:
        verdict: Verdict = "opposed" if row["opposed"] else "unrelated"
        return Question(row["context"], row["x"], row["y"], verdict)

    return files.read_json_lines(path, parse)


def everyday_documents(folder: Path) -> list[Document]:
    def parse(row: Any) -> Document:
        spans = [(0, 0)]
        for proposition in row["propositions"]:
            start = row["text"].index(proposition, spans[-1][1])
            spans.append((start, start + len(proposition)))
        return Document(row["text"], tuple(spans[1:]), tuple(Link(**r) for r in row["relations"]))

    return files.read_json_lines(folder / "everyday-documents.jsonl", parse)
