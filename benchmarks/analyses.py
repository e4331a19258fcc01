"""Measures camps, representatives and counter-arguments.

python benchmarks/analyses.py DATA, where DATA holds argkp and microtexts.
"""

import random
import sys
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from antilogy.client import Client
from antilogy.core.replies import CAMPS
from antilogy.training.corpora import catalogue
from antilogy.training.corpora.microtexts import read_graph
from antilogy.training.evaluation.figures import bootstrap

SIMILARITY = "sentence-transformers/all-MiniLM-L6-v2"
QUERIES, CANDIDATES, RIVALS = 10, 40, 15


def show(name, values, scale=100):
    _, value, low, high = bootstrap(name, list(np.array(values, float)[:, None]), np.mean)
    print(
        f"{name:<44}{scale * value:6.1f}  ({scale * low:.1f}–{scale * high:.1f}), n={len(values)}"
    )


def key_points(statements):
    return len({each.point for each in statements} - {None})


def camps(client, topics, rng):
    right, ours, by_chance = [], [], []
    for topic in topics:
        reply = client.polarization(topic.context, [each.text for each in topic.statements])
        placed = list(zip(reply.statements, topic.statements, strict=True))
        right += [found.camp == CAMPS[true.camp] for found, true in placed]
        for name in ("for", "against"):
            members = [true for found, true in placed if found.camp == name]
            chosen = [topic.statements[each.index] for each in reply.camps[name].representatives]
            ours.append(key_points(chosen))
            by_chance.append(
                np.mean([key_points(rng.sample(members, len(chosen))) for _ in range(500)])
            )
    show("ArgKP: in the right camp", right)
    show("ArgKP: key points among representatives", ours, 1)
    show("ArgKP: key points in a random pick", by_chance, 1)


def other_side(client, topics, rng):
    shares = []
    for topic in topics:
        for _ in range(QUERIES):
            query, *others = rng.sample(topic.statements, 1 + CANDIDATES)
            found = client.counterarguments(
                topic.context, query.text, [each.text for each in others]
            )
            shares.append(sum(others[each.index].camp != query.camp for each in found.results) / 5)
    show("ArgKP: top five from the other side", shares)


def rebuttals(data, splits, rng):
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
                candidates = [document.propositions[link.source], *rng.sample(rivals, RIVALS)]
                yield topic.replace("_", " "), document.propositions[link.target], candidates


def reciprocal_rank(scores):
    return 1 / (np.asarray(scores) >= scores[0]).sum()


def true_rebuttal(client, questions):
    tokenizer, encoder = (
        AutoTokenizer.from_pretrained(SIMILARITY),
        AutoModel.from_pretrained(SIMILARITY),
    )
    ranks = {"/counterarguments": [], "stance alone": [], "similarity alone": []}
    for context, statement, candidates in questions:
        found = client.counterarguments(context, statement, candidates, top_k=len(candidates))
        order = [each.index for each in found.results]
        ranks["/counterarguments"].append(1 / (order.index(0) + 1) if 0 in order else 0)
        own, *stances = client.embeddings(context, [statement, *candidates]).stances
        ranks["stance alone"].append(reciprocal_rank(np.abs(np.array(stances) - own)))
        inputs = tokenizer([statement, *candidates], padding=True, return_tensors="pt")
        with torch.no_grad():
            sums = (encoder(**inputs).last_hidden_state * inputs.attention_mask[..., None]).sum(1)
        ranks["similarity alone"].append(
            reciprocal_rank(torch.cosine_similarity(sums[:1], sums[1:]).numpy())
        )
    for name, values in ranks.items():
        show(f"Microtexts: MRR of {name}", values)


if __name__ == "__main__":
    data = Path(sys.argv[1])
    with Client() as client:
        topics = catalogue.read("argkp", data, "validation")
        camps(client, topics, random.Random(0))
        other_side(client, topics, random.Random(0))
        true_rebuttal(client, rebuttals(data, ["validation", "test"], random.Random(0)))
