"""Measures camps, representatives and counter-arguments.

python benchmarks/analyses.py DATA, where DATA holds argkp and microtexts.
"""

import random
from argparse import ArgumentParser
from pathlib import Path

import numpy as np

from antilogy.client import Client
from antilogy.core.replies import CAMPS
from antilogy.training.corpora import catalogue
from antilogy.training.corpora.microtexts import read_graph
from measuring import show, vectors

QUERIES, CANDIDATES, RIVALS, DRAWS = 10, 40, 15, 30


def key_points(statements):
    return len({each.point for each in statements} - {None})


def coverage(client, context, statements, rng):
    """For each camp: the key points among its representatives, and among as many at random."""
    reply = client.polarization(context, [each.text for each in statements])
    for name in ("for", "against"):
        members = [statements[each.index] for each in reply.statements if each.camp == name]
        chosen = [statements[each.index] for each in reply.camps[name].representatives]
        by_chance = [key_points(rng.sample(members, len(chosen))) for _ in range(500)]
        yield key_points(chosen), np.mean(by_chance)


def camps(client, topics, rng):
    right, whole, drawn = [], [], []
    for topic in topics:
        context, statements = topic.context, topic.statements
        placed = client.polarization(context, [each.text for each in statements]).statements
        right += [a.camp == CAMPS[b.camp] for a, b in zip(placed, statements, strict=True)]
        whole += coverage(client, context, statements, rng)
        # One choice of five is mostly luck, so each camp also gets the mean over many.
        draws = [rng.sample(statements, len(statements) * 3 // 4) for _ in range(DRAWS)]
        drawn += list(np.mean([list(coverage(client, context, each, rng)) for each in draws], 0))
    show("ArgKP: in the right camp", right)
    for name, pairs in (("whole topics", whole), ("draws", drawn)):
        ours, by_chance = np.transpose(pairs)
        show(f"Key points, {name}: representatives", ours, 1)
        show(f"Key points, {name}: a random pick", by_chance, 1)
        show(f"Key points, {name}: the gain", ours - by_chance, 1)


def other_side(client, topics, queries, rng):
    shares = []
    for topic in topics:
        for _ in range(queries):
            query, *others = rng.sample(topic.statements, 1 + CANDIDATES)
            found = client.counterarguments(
                topic.context, query.text, [each.text for each in others]
            )
            shares.append(sum(others[each.index].camp != query.camp for each in found.results) / 5)
    show("ArgKP: top five from the other side", shares)


def rebuttals(data, splits):
    """(context, statement, candidates). The first candidate is the true rebuttal."""
    wanted = {doc for split in splits for doc in catalogue.read("microtexts", data, split)}
    graphs = [each for each in map(read_graph, sorted(data.glob("microtexts/**/*.xml"))) if each[0]]
    for topic, document in (each for each in graphs if each[1] in wanted):
        pool = {text for other, doc in graphs if other == topic for text in doc.propositions}
        attacks = [link for link in document.links if link.type == "attack"]
        for link in attacks:
            own = {link.target, *(each.source for each in attacks if each.target == link.target)}
            rivals = sorted(pool - {document.propositions[index] for index in own})
            if len(rivals) >= RIVALS:
                candidates = [document.propositions[link.source], *rivals]
                yield topic.replace("_", " "), document.propositions[link.target], candidates


def reciprocal_rank(scores):
    """Of the first, among itself and RIVALS others, over many draws. Ties fall at random."""
    rng, scores = np.random.default_rng(0), np.asarray(scores)
    rivals = rng.permuted(np.tile(scores[1:], (2000, 1)), axis=1)[:, :RIVALS]
    ahead = (rivals > scores[0]).sum(1) + rng.integers((rivals == scores[0]).sum(1) + 1)
    return np.mean(1 / (1 + ahead))


def true_rebuttal(client, questions):
    ranks = {"/counterarguments": [], "stance alone": [], "similarity alone": []}
    returned = []
    for context, statement, candidates in questions:
        found = client.counterarguments(context, statement, candidates, top_k=len(candidates))
        strengths = {each.index: each.strength for each in found.results}
        scores = [strengths.get(index, 0) for index in range(len(candidates))]
        ranks["/counterarguments"].append(reciprocal_rank(scores))
        returned.append(0 in strengths)
        own, *stances = client.embeddings(context, [statement, *candidates]).stances
        ranks["stance alone"].append(reciprocal_rank(np.abs(np.array(stances) - own)))
        found = vectors([statement, *candidates])
        ranks["similarity alone"].append(reciprocal_rank(found[1:] @ found[0]))
    for name, values in ranks.items():
        show(f"Microtexts: MRR of {name}", values)
    ours = np.array(ranks.pop("/counterarguments"))
    for name, values in ranks.items():
        show(f"Microtexts: the gain over {name}", ours - values)
    show("Microtexts: true rebuttals judged opposed", returned)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--train", action="store_true", help="Only camps, on training topics.")
    parser.add_argument("--share", type=float, default=1, help="Of the counter-argument queries.")
    given = parser.parse_args()
    with Client() as client:
        topics = catalogue.read("argkp", given.data, "train" if given.train else "validation")
        camps(client, topics, random.Random(0))
        if not given.train:
            other_side(client, topics, round(QUERIES * given.share), random.Random(0))
            asked = list(rebuttals(given.data, ["validation", "test"]))
            true_rebuttal(client, random.Random(0).sample(asked, round(len(asked) * given.share)))
