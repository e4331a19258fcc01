"""Measures evidence and contradictions.

python benchmarks/sources.py DATA, where DATA holds checks.
"""

import random
import re
import tomllib
from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from antilogy.client import Client
from measuring import check_rows, show

BUNDLED = Path(__file__).parents[1] / "models/antilogy/bundled/doge"
MARKED = re.compile(r"\{(\d)\}")


def labelled_claims(rows, count, *, development):
    """The refuted and the supported, each shuffled. Thresholds were chosen on one half of them."""
    camps = defaultdict(set)
    for row in rows:
        camps[row["context"]] |= {row["camp"]} - {"neutral"}
    for camp in ("against", "for"):
        claims = sorted(claim for claim, found in camps.items() if found == {camp})
        random.Random(0).shuffle(claims)
        yield claims[0 if development else 1 :: 2][:count]


def climate(client, rows, refuted, supported):
    sentences = dict.fromkeys(row["text"] for row in rows)
    sources = [{"id": number, "text": text} for number, text in enumerate(sentences)]
    results = client.evidence([*refuted, *supported], sources).results
    false, true = results[: len(refuted)], results[len(refuted) :]
    show("Refuted claims with a contradicting passage", [bool(r.contradicting) for r in false])
    show("Supported claims with no contradicting passage", [not r.contradicting for r in true])
    show("Supported claims with a supporting passage", [bool(r.supporting) for r in true])
    show("Refuted claims with no supporting passage", [not r.supporting for r in false])


def planted_sets(name):
    """The fields of each request, and for each mark the (source, offset) of its two sentences."""
    with (Path(__file__).parent / "planted" / f"{name}.toml").open("rb") as file:
        sets = tomllib.load(file).values()
    for documents in sets:
        options = {key: documents.pop(key) for key in ("context", "within") if key in documents}
        marks = defaultdict(list)
        for id, text in documents.items():
            for earlier, mark in enumerate(MARKED.finditer(text)):
                marks[mark[1]].append((id, mark.start() - earlier * len(mark[0])))
        sources = [{"id": id, "text": MARKED.sub("", text)} for id, text in documents.items()]
        yield {"sources": sources, **options}, list(marks.values())


def is_planted(result, pair):
    return all(
        passage.source == id and passage.start <= offset < passage.end
        for passage, (id, offset) in zip((result.x, result.y), pair, strict=True)
    )


def planted(client, name):
    found, right = [], []
    for fields, pairs in planted_sets(name):
        results = client.contradictions(**fields).results
        found += [any(is_planted(each, pair) for each in results) for pair in pairs]
        right += [any(is_planted(each, pair) for pair in pairs) for each in results]
    show("Planted contradictions: recall", found)
    show("Planted contradictions: precision", right)


def untuned(folder):
    """The bundled model's backbone with its own NLI head, in the bundled model's place."""
    from antilogy.runtime.manifest import Manifest
    from antilogy.training.evaluation.baseline import write_baseline

    backbone = Manifest.model_validate_json((BUNDLED / "manifest.json").read_text()).backbone
    write_baseline(backbone.source, backbone.revision, folder, nli=True)
    store = {"database_url": f"sqlite:///{folder}/db", "artifacts": f"{folder}/artifacts"}
    return {"checkpoints": {"doge": folder}, **store}


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--claims", type=int, help="How many of each kind. Default: all.")
    parser.add_argument("--baseline", action="store_true", help="Use the untuned NLI backbone.")
    parser.add_argument("--development", action="store_true", help="Use the tuning halves.")
    given = parser.parse_args()
    rows = check_rows(given.data, "climate")
    with (
        TemporaryDirectory() as scratch,
        Client(**(untuned(Path(scratch)) if given.baseline else {})) as client,
    ):
        planted(client, "development" if given.development else "test")
        climate(client, rows, *labelled_claims(rows, given.claims, development=given.development))
