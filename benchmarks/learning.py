"""What a result gains from labels, whether its audits hold, and what learning costs.

People's labels stand in for the reviewer. Every third row is never labelled, and is scored.
"""

import argparse
import hashlib
import resource
import shutil
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from antilogy.core.batching import batches, grouped
from antilogy.core.replies import CAMPS
from antilogy.core.review import AuditRequest
from antilogy.core.settings import load_settings
from antilogy.jobs.engine import Engine
from antilogy.jobs.results import revised_job
from antilogy.jobs.reviewing import JobReview
from antilogy.jobs.submission import from_fields, submission
from antilogy.store import tables
from antilogy.store.database import Database
from antilogy.store.store import Store, job_tables
from measuring import check_rows

CURVE = (0, 25, 50, 100, 200, 400)
BATCH = 25
AUDITS = (30, 100)
SCORED = 2
"""Which third. The constants for themes were chosen on the other two."""
ANY_PROPOSAL = "This proposal should be adopted."


class Job:
    """A finished job in a database file, which each trial copies."""

    def __init__(self, folder, task, rows, **options):
        self.rows, self.task = rows, task
        self.classes = sorted({t for r in rows for t in r["themes"]}) if task == "themes" else CAMPS
        fields = {"statements": [row["text"] for row in rows], **options}
        if task == "themes":
            fields = {"themes": self.classes, "points": False} | fields
        self.path = folder / f"{hashlib.sha256(repr(fields).encode()).hexdigest()[:12]}.db"
        if not self.path.exists():
            self._run(fields)

    def _run(self, fields):
        draft = self.path.with_suffix(".part")
        draft.unlink(missing_ok=True)
        settings = load_settings(database_url=f"sqlite:///{draft}")
        with Store(settings) as store:
            with submission(from_fields(self.task, fields), store.registry, settings) as ready:
                id = store.jobs.create(ready, "").id
            with closing(Engine(store, settings, limit=1)):
                while not store.jobs.get(id, "").finished_at:
                    time.sleep(0.2)
        draft.rename(self.path)

    def label(self, index):
        row = self.rows[index % len(self.rows)]
        if self.task == "themes":
            return {"themes": [self.classes.index(theme) for theme in row["themes"]]}
        return {"camp": row["camp"]}

    @contextmanager
    def trial(self, start=None, third=SCORED):
        with TemporaryDirectory() as folder:
            path = Path(shutil.copy(start or self.path, folder))
            with closing(Database(f"sqlite:///{path}", setting="TMPDIR")) as database:
                yield Trial(self, database, path, third)


class Trial:
    def __init__(self, job, database, path, third):
        self.job, self.database, self.path = job, database, path
        self.is_scored = np.arange(len(job.rows)) % 3 == third
        self.jobs = job_tables(database, load_settings())[0]
        self.id = self.jobs.page("", 1, None).items[0].id
        self.review = partial(JobReview, self.jobs, self.id, "")

    def label(self, indexes):
        for index in indexes:
            self.review().correct(index, self.job.label(index))

    def teach(self, count):
        """It labels the next rows in the order `teach` that are not scored, and learns."""
        offered, cursor = [], 0
        while len(offered) < count and cursor is not None:
            page = self.review().rows({"order": "teach"}, 4 * count, int(cursor))
            offered += [row["index"] for row in page.items if not self.is_scored[row["index"]]]
            cursor = page.next_cursor
        self.label(offered[:count])
        return self.review().learn()

    def answers(self):
        """(true or given, scored rows, classes)."""
        rows, classes = self.review().rows({}, len(self.job.rows), None).items, self.job.classes
        found = np.zeros((2, len(rows), len(classes)), bool)
        for index, row in enumerate(rows):
            if self.job.task == "themes":
                pair = self.job.label(index)["themes"], [own["id"] for own in row["themes"]]
            else:
                pair = CAMPS.index(self.job.rows[index]["camp"]), CAMPS.index(row["camp"])
            found[0, index, pair[0]] = found[1, index, pair[1]] = True
        return found[:, self.is_scored]

    def summary(self):
        return revised_job(self.jobs, self.jobs.get(self.id, "")).summary


def f1(answers):
    """Micro, and macro over the classes that occur."""
    hits, sizes = answers.all(0).sum(0), answers.sum((0, 1))
    macro = np.mean((2 * hits / sizes.clip(1))[answers[0].any(0)])
    return f"{200 * hits.sum() / sizes.sum():.1f} / {100 * macro:.1f}"


def by_context(data, name):
    return grouped((row.get("context", name), row) for row in check_rows(data, name))


def themes(data, folder):
    for name, rows in (by_context(data, "patients") | by_context(data, "themes")).items():
        job, chance = Job(folder, "themes", rows), np.random.default_rng(0)
        pool = [n for n in chance.permutation(len(rows)).tolist() if n % 3 != SCORED]
        print(f"{name}: labels, micro / macro-F1 by teach, at random, last batch changed, settled")
        with job.trial() as taught, job.trial() as at_random:
            print(0, f1(taught.answers()), sep=", ", flush=True)
            for count in range(BATCH, CURVE[-1] + 1, BATCH):
                learned = taught.teach(BATCH)
                at_random.label(pool[count - BATCH : count])
                if count in CURVE:
                    at_random.review().learn()
                    scores = f1(taught.answers()), f1(at_random.answers())
                    print(count, *scores, learned.changed, learned.settled, sep=", ", flush=True)


def codebook(data, folder):
    """The first half of the patients' answers is one survey, and the second half the next."""
    rows = check_rows(data, "patients")
    first, second = rows[::2], rows[1::2]
    with Job(folder, "themes", first).trial() as trial:
        for _ in range(200 // BATCH):
            trial.teach(BATCH)
        taught = [entry.model_dump() for entry in trial.review().codebook()]
    few = [entry | {"examples": entry["examples"][:2]} for entry in taught]
    books = {"names": {}, "two examples each": {"themes": few}, "200 labels": {"themes": taught}}
    for name, options in books.items():
        with Job(folder, "themes", second, **options).trial() as trial:
            print(f"the next survey, from {name}: {f1(trial.answers())}", flush=True)


def camps(data, folder):
    """Each context with three rows or more is a job, and each third is scored in turn.

    Most of the consultation's proposals have one comment, so it is also taken as one job.
    """
    files = {name: by_context(data, name) for name in ("tweets", "reviews", "consultation")}
    files["consultation as one job"] = {ANY_PROPOSAL: check_rows(data, "consultation")}
    for name, contexts in files.items():
        large = {context: rows for context, rows in contexts.items() if len(rows) >= 3}
        jobs = [Job(folder, "polarization", rows, context=own) for own, rows in large.items()]
        pairs = [half_taught(job, third) for job in jobs for third in range(3)]
        before, after = np.concatenate(pairs, 2)
        print(f"{name}: {before.shape[1]} rows, {f1(before)} to {f1(after)}", flush=True)


def half_taught(job, third):
    """The answers before and after half of the other rows are labelled."""
    with job.trial(third=third) as trial:
        before = trial.answers()
        for batch in batches(range((~trial.is_scored).sum() // 2), 10):
            trial.teach(len(batch))
        return before, trial.answers()


def audits(data, folder, trials):
    """200 rows are taught, a sample is drawn and labelled, and 25 more are taught."""
    job, outcomes = Job(folder, "themes", check_rows(data, "patients")), defaultdict(list)
    truths = [np.mean([name in row["themes"] for row in job.rows]) for name in job.classes]
    with job.trial() as start:
        for _ in range(200 // BATCH):
            start.teach(BATCH)
        start.database.close()
        for seed in range(trials):
            with job.trial(start.path) as trial:
                for size in AUDITS:
                    audit = trial.review().audit(AuditRequest(count=size, seed=str(seed)))
                    trial.label(row.index for row in audit.items if row.index not in audit.labels)
                    outcomes[size].append(intervals(trial, truths))
                trial.teach(BATCH)
                outcomes[f"{size}, then more learning"].append(intervals(trial, truths))
    for name, found in outcomes.items():
        holds, widths = np.transpose(found, (2, 0, 1))
        print(
            f"audit of {name}: {holds.mean():.1%} of {holds.size:,} intervals hold, "
            f"{holds.mean(0).min():.0%} for the worst theme, mean width {100 * widths.mean():.1f}"
        )


def intervals(trial, truths):
    found = (theme["estimate"] for theme in trial.summary()["themes"])
    pairs = zip(found, truths, strict=True)
    return [(own["low"] <= truth <= own["high"], own["high"] - own["low"]) for own, truth in pairs]


def speed(data, folder, sizes):
    ((context, reviews),) = by_context(data, "reviews").items()
    of_themes = Job(folder, "themes", check_rows(data, "patients"))
    for job in (of_themes, Job(folder, "polarization", reviews, context=context)):
        for size in sizes:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:  # For its peak memory.
                print(f"{job.task}, {size:,} rows:", process.submit(timed, job, size).result())


def timed(job, size):
    with job.trial() as trial:
        repeat_rows(trial, size)
        trial.label(range(200))
        steps = {"learn": lambda: trial.review().learn()}
        steps["25 more"] = lambda: (trial.label(range(200, 225)), trial.review().learn())
        steps["order=teach"] = lambda: trial.review().rows({"order": "teach"}, 10, None)
        seconds = {}
        for name, step in steps.items():
            started = time.process_time()
            step()
            seconds[name] = round(time.process_time() - started, 2)
    return seconds, f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"


def repeat_rows(trial, size):
    rows = [row._asdict() for row in trial.database.rows(tables.result_rows.select())]
    with trial.database.writing() as connection:
        for batch in batches(range(len(rows), size), 1000):
            copies = [rows[n % len(rows)] | {"number": n, "status": None} for n in batch]
            connection.execute(tables.result_rows.insert(), copies)
        connection.execute(tables.results.update().values(is_indexed=False))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds checks")
    parser.add_argument(
        "parts", nargs="+", choices=["themes", "codebook", "camps", "audits", "speed"]
    )
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the models' answers")
    parser.add_argument("--audits", type=int, default=40)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000])
    arguments = parser.parse_args()
    parts = {"themes": themes, "codebook": codebook, "camps": camps}
    parts["audits"] = partial(audits, trials=arguments.audits)
    parts["speed"] = partial(speed, sizes=arguments.rows)
    with TemporaryDirectory() as folder:
        for name in arguments.parts:
            parts[name](arguments.data, arguments.keep or Path(folder))


if __name__ == "__main__":
    main()
