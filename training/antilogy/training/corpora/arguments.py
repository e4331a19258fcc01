"""Readers for CDCP, ECHR and AMPERE++."""

from pathlib import Path
from typing import Any

from antilogy.core.replies import RelationType
from antilogy.core.text import Span, joined, trimmed
from antilogy.text.sentences import sentence_spans
from antilogy.training.corpora import files
from antilogy.training.corpora.examples import Document, Link, Split

_CDCP_VALIDATION = 80
_ECHR_SPLITS = {"train": slice(27), "validation": slice(27, 34), "test": slice(34, None)}


def cdcp(folder: Path, split: Split) -> list[Document]:
    part = "test" if split == "test" else "train"
    if (folder / "split").is_dir():
        names = files.read_text(folder / "split" / f"cdcp_{part}_ids.txt").split()
    else:  # The upstream archive lacks the ECASE paper's lists, which only set the order.
        names = [path.stem for path in files.listed(folder / part, "*.txt")]
    if split != "test":
        cut = len(names) - min(_CDCP_VALIDATION, len(names) // 2)
        names = names[:cut] if split == "train" else names[cut:]
    return [_comment(folder / part, name) for name in names]


def _comment(folder: Path, name: str) -> Document:
    text, path = files.read_text(folder / f"{name}.txt"), folder / f"{name}.ann.json"
    with files.reading(path):
        notes = files.read_json(path)
        links = {
            Link(source, target, "support")
            for (first, last), target in (notes["reasons"] or []) + (notes["evidences"] or [])
            for source in range(first, last + 1)
        }
        spans = tuple(trimmed(text, start, end) for start, end in notes["prop_offsets"])
        kinds = tuple(notes["prop_labels"])
        return Document(text, spans, tuple(sorted(links)), kinds, marks_attacks=False)


def echr(folder: Path, split: Split) -> list[Document]:
    return [
        _judgment(case)
        for case in files.read_json(folder / "ECHR_Corpus.json")[_ECHR_SPLITS[split]]
    ]


def _judgment(case: Any) -> Document:
    """The part on the law: its marked clauses, and the sentences between them."""
    text = case["text"]
    heading = next((title for title in ("AS TO THE LAW", "THE LAW") if title in text), "")
    begin = text.index(heading) + len(heading)
    clauses = {
        clause["_id"]: trimmed(text, clause["start"], clause["end"])
        for clause in case["clauses"]
        if clause["start"] >= begin
    }
    spans: list[Span] = []
    for start, end in [*sorted(set(clauses.values())), (len(text), len(text))]:
        spans += [(begin + a, begin + b) for a, b in sentence_spans(text[begin:start])]
        spans += [(start, end)] if start < end else []
        begin = max(begin, end)
    index = {span: position for position, span in enumerate(spans)}
    links = tuple(
        Link(index[clauses[premise]], index[clauses[argument["conclusion"]]], "support")
        for argument in case["arguments"]
        for premise in argument["premises"]
        if premise in clauses and argument["conclusion"] in clauses
    )
    return Document(text, tuple(spans), links, marks_attacks=False)


def ampere(folder: Path, split: Split) -> list[Document]:
    name = "val" if split == "validation" else split
    paths = files.listed(folder, f"*{name}*.jsonl")
    return [review for path in paths for review in files.read_json_lines(path, _review)]


def _review(row: Any) -> Document:
    types: dict[str, RelationType] = {"support": "support", "attack": "attack"}
    text, spans = joined(row["text"])
    links = (Link(link["tail"], link["head"], types[link["type"]]) for link in row["relations"])
    return Document(text, tuple(spans), tuple(links))
