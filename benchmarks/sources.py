"""Measures evidence and contradictions.

python benchmarks/sources.py DATA [SECTION ...], where DATA holds checks and echr.
"""

import csv
import json
import random
import re
import resource
import time
import tomllib
from argparse import ArgumentParser
from collections import defaultdict
from itertools import accumulate, combinations
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from antilogy.client import Client
from antilogy.formats.documents import read_document
from measuring import check_rows, show
from planted.revisions import revised

HERE = Path(__file__).parent
LICENCES = Path("/usr/share/common-licenses")  # Debian and Ubuntu have them.
MARKED = re.compile(r"\{(\d)\}")
CAMPS = {"supported": "for", "contradicted": "against"}
MOST_OF_A_CAMP = 120


def half(items, given):
    """Thresholds were chosen on one half, and the figures in the docs come from the other."""
    items = list(items)
    random.Random(0).shuffle(items)
    return items[0 if given.development else 1 :: 2]


def one_source(text):
    return [{"id": "source", "text": text}]


def factcheck(client, given):
    rows = check_rows(given.data, "factcheck")
    claims = set(half(sorted({row["context"] for row in rows}), given))
    rows = [row for row in rows if row["context"] in claims][: given.most]
    replies = (client.evidence([row["context"]], one_source(row["text"])) for row in rows)
    found = [CAMPS.get(reply.results[0].verdict, "neutral") for reply in replies]
    right = [row["camp"] for row in rows]
    # Each camp weighs as it would in a draw of at most 120 of its rows from the whole file.
    everything = [row["camp"] for row in check_rows(given.data, "factcheck")]
    weights = [min(everything.count(camp), MOST_OF_A_CAMP) / right.count(camp) for camp in right]
    macro_f1 = f1_score(right, found, average="macro", sample_weight=weights)
    print(f"Factcheck-Bench: macro-F1 {100 * macro_f1:.1f}, n={len(rows)}")
    unproven = [ours == "for" for ours, camp in zip(found, right, strict=True) if camp != "for"]
    show("Unproven claims called supported", unproven)


def summaries(client, given):
    rows = check_rows(given.data, "summaries")
    documents = sorted({row["document"] for row in rows})[0 if given.development else 1 :: 2]
    rows, passed = [row for row in rows if row["document"] in documents][: given.most], []
    for row in rows:
        reply = client.evidence(draft=row["summary"], sources=one_source(row["document"]))
        passed.append(not any(claim.contradicting for claim in reply.results))
    judged = list(zip(passed, (row["faithful"] for row in rows), strict=True))
    show("SummEdits: summaries judged rightly", [ours == right for ours, right in judged])
    show("Faithful summaries that pass", [ours for ours, right in judged if right])


def cases(client, given):
    right = []
    for table in sorted((HERE.parent / "tests/cases/sources").glob("*.claims.csv")):
        (path,) = set(table.parent.glob(table.name.partition(".")[0] + ".*")) - {table}
        rows = list(csv.DictReader(table.read_text("utf-8").splitlines()))
        source = one_source(read_document(path, limit=2**20).text)
        claims = client.evidence([row["claim"] for row in rows], source).results
        for row, claim in zip(rows, claims, strict=True):
            is_unproven = row["right"] == "not supported" and not claim.supporting
            right.append(is_unproven or claim.verdict == row["right"])
    print(f"Model-written cases: {sum(right)} of {len(right)}")


def climate(client, given):
    rows, camps = check_rows(given.data, "climate"), defaultdict(set)
    for row in rows:
        camps[row["context"]] |= {row["camp"]} - {"neutral"}
    refuted, supported = (
        half(sorted(claim for claim in camps if camps[claim] == {camp}), given)[: given.most]
        for camp in ("against", "for")
    )
    sentences = dict.fromkeys(row["text"] for row in rows)
    sources = [{"id": number, "text": text} for number, text in enumerate(sentences)]
    results = client.evidence([*refuted, *supported], sources).results
    false, true = results[: len(refuted)], results[len(refuted) :]
    against = [r.contradicting or [p for p in r.related if p.stance < -0.5] for r in false]
    show("Supported claims with no contradicting passage", [not r.contradicting for r in true])
    show("Refuted claims with a passage against, related ones included", [*map(bool, against)])
    show("Supported claims with a supporting passage", [bool(r.supporting) for r in true])
    show("Refuted claims with no supporting passage", [not r.supporting for r in false])


def planted_sets(name):
    """The fields of each request, and for each mark the (source, offset) of its two sentences."""
    with (HERE / "planted" / f"{name}.toml").open("rb") as file:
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


def planted(client, given):
    found, right = [], []
    for fields, pairs in planted_sets("development" if given.development else "test"):
        results = client.contradictions(**fields).results
        found += [any(is_planted(result, pair) for result in results) for pair in pairs]
        right += [any(is_planted(result, pair) for pair in pairs) for result in results]
    show("Planted contradictions: recall", found)
    show("Planted contradictions: precision", right)


def long_documents(given):
    """Licences, and the shortest decisions of the European Commission of Human Rights."""
    decisions = json.loads((given.data / "echr/ECHR_Corpus.json").read_text("utf-8"))
    decisions = sorted((decision["text"] for decision in decisions), key=len)
    if given.development:
        return [(LICENCES / name).read_text() for name in ("GPL-1", "MPL-1.1")] + decisions[4:6]
    names = ("Apache-2.0", "CC0-1.0", "GFDL-1.3", "GPL-2", "LGPL-3", "MPL-2.0")
    return [(LICENCES / name).read_text() for name in names] + decisions[:4]


def touches(result, edit):
    return result.x.start < edit.sentence[1] and edit.sentence[0] < result.x.end


def versions(client, given):
    found, right, reworded = [], [], []
    for seed, old in enumerate(long_documents(given)):
        new, edits = revised(old, seed)
        sources = [{"id": "old", "text": old}, {"id": "new", "text": new}]
        results = client.contradictions(sources).results
        changes = [edit for edit in edits if edit.kind != "rewording"]
        for edit in edits:
            is_listed = any(touches(result, edit) for result in results)
            (found if edit in changes else reworded).append(is_listed)
        right += [any(touches(result, edit) for edit in changes) for result in results]
    show("Changes planted in real documents: recall", found)
    show("Changes planted in real documents: precision", right)
    show("Rewordings that were listed", reworded)


def disputed_aspect(x, y):
    is_opposite = {x["polarity"], y["polarity"]} == {"positive", "negative"}
    is_named = x["aspect"] not in ("none", "arg_other")
    return {x["aspect"]} if is_opposite and is_named and x["aspect"] == y["aspect"] else set()


def disputes(xs, ys):
    return {aspect for x in xs for y in ys for aspect in disputed_aspect(x, y)}


def sentences_under(passage, review):
    ends = list(accumulate(len(sentence["text"]) + 1 for sentence in review))
    first, last = np.searchsorted(ends, [passage.start, passage.end - 1], side="right")
    return review[first : last + 1]


def reviews(client, given):
    found, right = [], []
    for paper in half(check_rows(given.data, "review-sets"), given)[: given.most]:
        by_id = paper["reviews"]
        sources = [{"id": id, "text": "\n".join(s["text"] for s in by_id[id])} for id in by_id]
        results = client.contradictions(sources, context="The paper should be accepted.").results
        shown = [
            disputes(*(sentences_under(p, by_id[p.source]) for p in (result.x, result.y)))
            for result in results
        ]
        disputed = set().union(*(disputes(*pair) for pair in combinations(by_id.values(), 2)))
        found += [any(aspect in aspects for aspects in shown) for aspect in disputed]
        right += map(bool, shown)
    show("Reviews: disputed aspects found", found)
    show("Reviews: pairs that are such a dispute", right)


def speed(client, given):
    """A model-written summary of the GPL, against three licences of 10,000 words in all."""
    draft = (HERE / "planted/summary-of-gpl-3.md").read_text("utf-8")
    names = ("GPL-3", "GFDL-1.3", "CC0-1.0")
    sources = [{"id": name, "text": (LICENCES / name).read_text()} for name in names]
    client.argument_structure("This loads the models, because it is not timed.")
    client.evidence(["It is not timed."], one_source("It is timed."))
    wall, cpu = time.perf_counter(), time.process_time()
    claims = client.evidence(draft=draft, sources=sources).results
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in KiB.
    print(f"A draft of {len(draft.split())} words and {len(claims)} claims:", end=" ")
    print(f"{cpu:.1f} CPU s, {wall:.1f} s in all, peak {peak:.0f} MB")


SECTIONS = (speed, cases, factcheck, summaries, climate, planted, versions, reviews)

if __name__ == "__main__":
    sections = {section.__name__: section for section in SECTIONS}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sections", nargs="*", help=f"Of {', '.join(sections)}. Default: all.")
    parser.add_argument("--most", type=int, help="Rows, claims of each kind, or papers.")
    parser.add_argument("--development", action="store_true", help="Use the tuning halves.")
    given = parser.parse_args()
    with Client() as client:
        for name in given.sections or sections:
            sections[name](client, given)
