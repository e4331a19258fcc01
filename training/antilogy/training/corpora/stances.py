"""Readers for the public corpora of statements for and against a context."""

from pathlib import Path
from typing import Any

from antilogy.doge.settings import AGAINST, FOR, NEUTRAL
from antilogy.training.corpora import files
from antilogy.training.corpora.examples import Group, Split, Statement, grouped

Rows = list[tuple[str, Statement]]

_PUBLISHED = {"train": "train", "validation": "dev", "test": "test"}


def perspectrum(folder: Path, split: Split) -> list[Group]:
    camps = {"SUPPORT": FOR, "UNDERMINE": AGAINST}
    splits = files.read_json(folder / "dataset_split_v1.0.json")
    pool = files.read_json(folder / "perspective_pool_v1.0.json")
    texts = {perspective["pId"]: perspective["text"] for perspective in pool}
    return [
        Group(
            claim["text"],
            tuple(
                Statement(texts[pid], camps[cluster["stance_label_3"]], point=str(index))
                for index, cluster in enumerate(claim["perspectives"])
                if cluster["stance_label_3"] in camps
                for pid in cluster["pids"]
            ),
        )
        for claim in files.read_json(folder / "perspectrum_with_answers_v1.0.json")
        if splits[str(claim["cId"])] == _PUBLISHED[split]
    ]


def delta_nli(folder: Path, split: Split) -> list[Group]:
    """Trains on `dev.jsonl`, with every sixth premise set aside for validation."""
    path = folder / ("test.jsonl" if split == "test" else "dev.jsonl")
    rows = [row for row in files.read_json_lines(path, _update) if row]
    held_out = set(sorted({premise for premise, _, _ in rows})[::6])
    return grouped(
        (context, statement)
        for premise, context, statement in rows
        if split == "test" or (premise in held_out) == (split == "validation")
    )


def _update(row: Any) -> tuple[str, str, Statement] | None:
    if row["UpdateTypeImpossible"]:
        return None
    camp = {"strengthener": FOR, "weakener": AGAINST}[row["UpdateType"]]
    return row["Premise"], f"{row['Premise']} {row['Hypothesis']}", Statement(row["Update"], camp)


def delta_causal(folder: Path, split: Split) -> list[Group]:
    name = {"train": "train", "validation": "val_extended", "test": "test_extended"}[split]
    table = files.read_table(folder / f"shuffled_{name}.csv", _cause)
    return grouped(row for rows in table for row in rows)


def _cause(row: dict[str, str]) -> Rows:
    context = f"{row['cause']} {row['long_term_interval']} {row['long_term_effect']}"
    supporter = row["assumption"] if "assumption" in row else row["supporter"]
    return [(context, Statement(supporter, FOR)), (context, Statement(row["defeater"], AGAINST))]


def argkp(folder: Path, split: Split) -> list[Group]:
    """An argument's point is the first key point that it was matched with."""
    name = _PUBLISHED[split]
    labels = files.read_table(
        folder / f"labels_{name}.csv",
        lambda row: (row["arg_id"], row["key_point_id"], row["label"]),
    )
    points = {argument: point for argument, point, label in reversed(labels) if label == "1"}

    def argument(row: dict[str, str]) -> tuple[str, Statement]:
        camp = {"1": FOR, "-1": AGAINST}[row["stance"]]
        return row["topic"], Statement(row["argument"], camp, points.get(row["arg_id"]))

    topics: dict[str, list[Statement]] = {}
    for topic, statement in files.read_table(folder / f"arguments_{name}.csv", argument):
        topics.setdefault(topic, []).append(statement)
    return [Group(topic, tuple(statements)) for topic, statements in topics.items()]


def quadruples(folder: Path, split: Split) -> list[Group]:
    """The DoGE authors' format. Their Cartesian product collapses into one group a context."""
    camps = {"supporter_text": FOR, "defeater_text": AGAINST, "neutral_text": NEUTRAL}

    def parse(row: Any) -> Rows:
        context = row["context_text"].strip()
        return [(context, Statement(row[field].strip(), camp)) for field, camp in camps.items()]

    return grouped(row for rows in files.read_split(folder, split, parse) for row in rows)
