"""Reads the files that are only ever evaluated on: the neutrals, and the everyday cases."""

from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import Any

from antilogy.core.replies import VERDICTS
from antilogy.doge.settings import AGAINST, FOR, NEUTRAL
from antilogy.training.corpora import files
from antilogy.training.corpora.examples import Document, Group, Link, Statement
from antilogy.training.doge.draws import verdict_of
from antilogy.training.doge.metrics import Question

NEUTRALS = "neutrals-dev.jsonl"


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


def everyday_documents(folder: Path) -> list[Document]:
    def parse(row: Any) -> Document:
        spans = [(0, 0)]
        for proposition in row["propositions"]:
            start = row["text"].index(proposition, spans[-1][1])
            spans.append((start, start + len(proposition)))
        return Document(row["text"], tuple(spans[1:]), tuple(Link(**r) for r in row["relations"]))

    return files.read_json_lines(folder / "everyday-documents.jsonl", parse)
