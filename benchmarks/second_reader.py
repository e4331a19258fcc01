"""What the second reader adds for its calls, with a stand-in that replays stored answers.

PYTHONPATH=tests python benchmarks/second_reader.py DIR camps
PYTHONPATH=tests python benchmarks/second_reader.py DIR themes
"""

import argparse
import hashlib
import json
from collections.abc import Callable
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from antilogy.analyses.llm import Llm
from antilogy.analyses.prompts import TASKS, row_message
from antilogy.client import Client, JobResult
from antilogy.core.replies import CAMPS
from antilogy.core.settings import Settings
from antilogy.training.corpora.examples import Group
from antilogy.training.evaluation import camps, second_reader, testsets
from antilogy.training.evaluation.report import lines
from support.llm import StandIn, stand_in

ANSWERS = Path(__file__).with_name("second-reader-answers.json")
"""Model-labelled, without sight of people's labels. For each camp, its rows' `fingerprint`."""
CALLS, TAUGHT, TAUGHT_AT_ONCE = 300, 200, 20


def fingerprint(context: str, text: str) -> str:
    return hashlib.sha256(f"{context}\n{text}".encode()).hexdigest()[:10]


def measure_camps(checks: Path, client: Client, server: StandIn) -> None:
    whole = testsets.checks(checks, ["consultation", "tweets"])
    files = {name: camps.sampled(groups) for name, groups in whole.items()}
    stored = json.loads(ANSWERS.read_text())
    camp_of = {row: camp for camp, rows in stored.items() for row in rows.split()}
    answers = {
        (
            TASKS["polarization"].instructions({}, {"context": group.context}).text,
            row_message(row.text),
        ): camp_of[fingerprint(group.context, row.text)]
        for groups in files.values()
        for group in groups
        for row in group.statements
    }
    server.answer = lambda asked: {"camp": answers[asked.instructions, asked.text]}
    with closing(Llm(Settings(**server.settings))) as llm:
        for section in second_reader.sections(client, "doge", llm, files):
            print(*lines(section), sep="\n", flush=True)
    _as_jobs(client, files["tweets"])


def _as_jobs(client: Client, groups: list[Group]) -> None:
    """Only the tweets have enough rows under one context to make a table."""
    said: dict[float, list[str]] = {0: [], 0.33: [], 1: []}
    for group in groups:
        fields = {"context": group.context, "statements": [row.text for row in group.statements]}
        with client.job("polarization", fields) as result:
            for share, camps_said in said.items():
                if share:
                    result.second_reading(share=share)
                camps_said += (row["camp"] for row in result.rows())
    true = [CAMPS[row.camp] for group in groups for row in group.statements]
    print("tweets, as a job for each context, with the learned layer: macro-F1")
    for share, camps_said in said.items():
        print(f"  {share:.0%} of the rows: {100 * f1_score(true, camps_said, average='macro'):.1f}")


def measure_themes(checks: Path, client: Client, server: StandIn) -> None:
    """The coders' labels are replayed. A third of the rows is held out, as an audit's sample."""
    rows = [json.loads(line) for line in (checks / "patients.jsonl").read_text().splitlines()]
    names = sorted({name for row in rows for name in row["themes"]})
    true = np.array([[name in row["themes"] for name in names] for row in rows])
    answers = {row_message(row["text"]): row["themes"] for row in rows}
    server.answer = lambda asked: {"themes": answers[asked.text]}
    fields = {"statements": [row["text"] for row in rows], "themes": names, "points": False}
    with client.job("themes", fields) as result:
        held_out = [row.index for row in result.review().audit(len(rows) // 3, seed="0")]

        def score(title: str) -> None:
            ids = [{theme["id"] for theme in row["themes"]} for row in result.rows()]
            said = np.array([[id in own for id in range(len(names))] for own in ids])
            micro, macro = (
                100 * f1_score(true[held_out], said[held_out], average=average, zero_division=0)
                for average in ("micro", "macro")
            )
            print(f"{title}: micro-F1 {micro:.1f}, macro-F1 {macro:.1f}", flush=True)

        score("from the names alone")
        reading = result.second_reading(most=CALLS)
        score(f"{reading.requests} calls, of which {reading.failed} failed")
        result.withdraw_second_reading()
        _teach(result, lambda index: np.flatnonzero(true[index]).tolist())
        score(f"{TAUGHT} rows taught by a person")


def _teach(result: JobResult, themes_of: Callable[[int], list[int]]) -> None:
    review = result.review()
    for _ in range(TAUGHT // TAUGHT_AT_ONCE):
        for row in list(islice(review.rows(order="teach"), TAUGHT_AT_ONCE)):
            review.correct(row["index"], themes=themes_of(row["index"]))
    review.learn()


def main() -> None:
    measures = {"camps": measure_camps, "themes": measure_themes}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of the corpora.")
    parser.add_argument("task", choices=measures)
    arguments = parser.parse_args()
    with stand_in() as server, Client(**server.settings) as client:
        measures[arguments.task](arguments.data / testsets.CHECKS, client, server)


if __name__ == "__main__":
    main()
