"""Measures themes against people's labels, beside the encoder with k-means.

python benchmarks/themes.py DATA [PART...], where DATA holds argkp, checks and polis. The parts are
aspects, argkp, points, patients, small and lists.
"""

import csv
import json
import re
import sys
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, f1_score

from antilogy.analyses.groups import differences
from antilogy.client import Client
from antilogy.core.provenance import Provenance
from antilogy.training.corpora import catalogue
from measuring import check_rows, show, vectors

CASES = Path(__file__).parents[1] / "tests/cases/comments"
# The issues of lists.csv, each with the words that show a found theme to be about it.
ISSUES = {
    "traffic": ("Traffic", "traffic|congest"),
    "taxes": ("Taxes", "tax"),
    "housing": ("Housing", "hous|rent|tenant|apartment"),
    "parks": ("Parks", "parks|trail|playground|green space"),
    "internet": ("Internet", "internet|broadband"),
    "police": ("Police and crime", "police|crime"),
    "schools": ("Schools", "school|teacher"),
    "sidewalks": ("Sidewalks", "sidewalk"),
    "recycling": ("Recycling", "recycl"),
    "buses": ("Public transport", r"bus\b|buses|transport|transit"),
    "flooding": ("Flooding and drainage", "flood|drain|storm"),
    "drugs": ("Drugs", "drug|opioid|addiction"),
    "homelessness": ("Homelessness", "homeless"),
    "jobs": ("Jobs and wages", "job|wage|employ"),
}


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


def points(client, topics):
    """Each argument that a report counts under a point, against the one that made it."""
    right = defaultdict(list)
    for topic in topics:
        with client.job("themes", {"statements": [own.text for own in topic.statements]}) as job:
            rows = json.loads(b"".join(job.export("table.json")))
        for own, row in zip(topic.statements, rows, strict=True):
            agreed, opposed = (
                [topic.statements[int(n) - 1] for n in re.findall(r"\d+", row[column] or "")]
                for column in ("agrees_with_rows", "opposes_rows")
            )
            right["counted under a point"].append(bool(agreed or opposed))
            for other in (other for other in agreed if other is not own):
                right["for a point, and on its side"].append(own.camp == other.camp)
                if own.point and other.point:
                    right["for a point, and with its key point"].append(own.point == other.point)
            right["against a point, and on the other side"] += [own.camp != o.camp for o in opposed]
    for name, values in right.items():
        show(f"ArgKP: {name}", values)


def csv_rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def table(data, name):
    return csv_rows(data / f"argkp/{name}_dev.csv")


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


def theme_sets(reply):
    return [{mention.id for mention in row.themes} for row in reply.statements]


def patients(client, data):
    """Against the coders' own codebook, and then with groups assigned at random."""
    rows = check_rows(data, "patients")
    codes = sorted({code for row in rows for code in row["themes"]})
    found = theme_sets(client.themes([row["text"] for row in rows], themes=codes))
    truth = np.array([[code in row["themes"] for code in codes] for row in rows])
    ours = np.array([[id in own for id in range(len(codes))] for own in found])
    for average in ("micro", "macro"):
        score = f1_score(truth[2::3], ours[2::3], average=average)
        print(f"checks/patients, every third row: {average}-F1 {100 * score:.1f}")
    rng, summary = np.random.default_rng(0), {"themes": [{"id": id} for id in range(len(codes))]}

    def grouping(count):
        own = rng.integers(count, size=len(ours))
        return {
            str(group): Counter(dict(enumerate(ours[own == group].sum(0).tolist())), size=size)
            for group, size in enumerate(np.bincount(own).tolist())
        }

    for counts in ([2], [6], [2, 4, 8]):
        reports = ({str(count): grouping(count) for count in counts} for _ in range(400))
        shown = [bool(differences(report, summary, Provenance())) for report in reports]
        show(f"Reports with a difference, columns of {counts} random groups", shown)


def small_sets(client):
    for name in ("small-set", "signature", "links"):
        truth, texts = zip(*(row.values() for row in csv_rows(CASES / f"{name}.csv")), strict=True)
        pairs = combinations(zip(truth, theme_sets(client.themes(texts)), strict=True), 2)
        together = [(x == y, bool(xs & ys)) for (x, xs), (y, ys) in pairs]
        print(
            f"{name}: F1 of pairs in one theme {100 * f1_score(*zip(*together, strict=True)):.0f}"
        )


def lists(client, data):
    """The constants were chosen on the even rows, so only the odd ones are scored."""
    rows = csv_rows(CASES / "lists.csv")
    texts = [row["comment"] for row in rows]
    town = [row["comment-body"] for row in csv_rows(data / "polis/bowling-green.comments.csv")]
    for name, reply in {
        "given themes": client.themes(texts, themes=[label for label, _ in ISSUES.values()]),
        "themes found in them alone": client.themes(texts),
        "themes found with Bowling Green's": (mixed := client.themes(texts + town)),
    }.items():
        about = {
            issue: {theme.id for theme in reply.themes if re.search(words, theme.name, re.I)}
            for issue, (_, words) in ISSUES.items()
        }
        scored = list(zip(rows, theme_sets(reply), strict=False))[1::2]
        scored = [([about[issue] for issue in row["right"].split(";")], own) for row, own in scored]
        show(f"Lists, {name}: issues found", [bool(i & own) for ids, own in scored for i in ids])
        right = [any(id in issue for issue in ids) for ids, own in scored for id in own]
        show(f"Lists, {name}: precision", right)
    named = zip(town, theme_sets(mixed)[len(texts) :], strict=True)
    raised = [bool(own & about["traffic"]) for text, own in named if "traffic" in text.lower()]
    show("Bowling Green: comments that name traffic, in a traffic theme", raised)


def measure(client, data, parts):
    if "aspects" in parts:
        rows = check_rows(data, "themes")
        aspects(client, rows, "all rows")
        aspects(client, rows[1::2], "odd rows")
    if "argkp" in parts:
        topics = catalogue.read("argkp", data, "validation")
        found_key_points(client, topics)
        given_key_points(client, topics, data)
    if "points" in parts:
        points(client, catalogue.read("argkp", data, "validation"))
    if "patients" in parts:
        patients(client, data)
    if "small" in parts:
        small_sets(client)
    if "lists" in parts:
        lists(client, data)


if __name__ == "__main__":
    with Client() as client:
        parts = sys.argv[2:] or ["aspects", "argkp", "points", "patients", "small", "lists"]
        measure(client, Path(sys.argv[1]), parts)
