"""Measures themes against people's labels, beside the encoder with k-means.

python benchmarks/themes.py DATA, where DATA holds argkp and checks.
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from antilogy.client import Client
from antilogy.training.corpora import catalogue
from measuring import check_rows, show, vectors


def best_themes(reply):
    """Statements without a theme form one more group."""
    return [each.themes[0].id if each.themes else -1 for each in reply.statements]


def k_means(texts, count):
    return KMeans(count, n_init=10, random_state=0).fit_predict(vectors(texts)).tolist()


def agreement(truth, *labellings):
    """Of the labellings taken together, over the rows that have a true label."""
    rows = [(true, str(own)) for true, *own in zip(truth, *labellings, strict=True) if true]
    return adjusted_rand_score(*zip(*rows, strict=True))


def found_key_points(client, topics):
    scores = []
    for topic in topics:
        texts, truth = zip(*((each.text, each.point) for each in topic.statements), strict=True)
        reply = client.themes(texts, context=topic.context)
        camps, plain = (
            [each.camp for each in reply.statements],
            k_means(texts, len({*truth} - {None})),
        )
        pairs = [(best_themes(reply), camps), (plain,), (plain, camps)]
        scores.append([agreement(truth, *each) for each in pairs])
    names = ("(theme, camp)", "k-means, told the count", "(k-means, camp)")
    for name, values in zip(names, np.transpose(scores), strict=True):
        show(f"ArgKP: adjusted Rand index of {name}", values)


def table(data, name):
    with (data / f"argkp/{name}_dev.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def given_key_points(client, topics, data):
    """People matched some arguments with several key points. `point` is the first of those."""
    listed, arguments = table(data, "key_points"), table(data, "arguments")
    matched = {(r["arg_id"], r["key_point_id"]) for r in table(data, "labels") if r["label"] == "1"}
    right = defaultdict(list)
    for topic in topics:
        own = [each for each in listed if each["topic"] == topic.context]
        points, themes = ([each[key] for each in own] for key in ("key_point_id", "key_point"))
        ids = [each["arg_id"] for each in arguments if each["topic"] == topic.context]
        texts = [each.text for each in topic.statements]
        choices = {
            "themes": best_themes(client.themes(texts, context=topic.context, themes=themes)),
            "the nearest vector": (vectors(texts) @ vectors(themes).T).argmax(1),
        }
        for name, chosen in choices.items():
            for id, each, best in zip(ids, topic.statements, chosen, strict=True):
                if each.point:
                    point = points[best] if best >= 0 else None
                    right[f"its first key point, by {name}"].append(point == each.point)
                    right[f"any of its key points, by {name}"].append((id, point) in matched)
    for name, values in right.items():
        show(f"ArgKP: matched to {name}", values)


def aspects(client, rows, name):
    """The context only adds camps, which are not scored here, so none is given."""
    ours, plain = [], []
    for context in sorted({row["context"] for row in rows}):
        own = [row for row in rows if row["context"] == context]
        texts = [row["text"] for row in own]
        truth = [row["themes"][0] if len(row["themes"]) == 1 else None for row in own]
        ours.append(agreement(truth, best_themes(client.themes(texts))))
        plain.append(agreement(truth, k_means(texts, len({*truth} - {None}))))
    show(f"checks/themes, {name}: adjusted Rand index", ours)
    show(f"checks/themes, {name}: k-means, told the count", plain)


if __name__ == "__main__":
    data = Path(sys.argv[1])
    with Client() as client:
        rows = check_rows(data, "themes")
        aspects(client, rows, "all rows")
        aspects(client, rows[1::2], "odd rows")
        topics = catalogue.read("argkp", data, "validation")
        found_key_points(client, topics)
        given_key_points(client, topics, data)
