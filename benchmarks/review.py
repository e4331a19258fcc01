"""What each step of a review costs on a large job, in this process and on SQLite.

The model makes no difference to that, so ANTILOGY_CHECKPOINTS may name a small one.
"""

import argparse
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from antilogy.analyses.samples import COMMENTS, CONTEXT
from antilogy.client import Client, JobResult
from antilogy.core.replies import CAMPS

AUDIT = 300


def report(name: str, step: Callable[[], object], repeats: int = 3) -> None:
    seconds = []
    for _ in range(repeats):
        started = time.process_time()
        step()
        seconds.append(time.process_time() - started)
    print(f"  {name}: {1000 * median(seconds):,.1f} ms of CPU", flush=True)


def measure(result: JobResult) -> None:
    review, camps = result.review(), cycle(CAMPS)
    report(f"drawing an audit of {AUDIT}", lambda: review.audit(AUDIT), repeats=1)
    sample = iter(review.audit(AUDIT))
    report("a correction", lambda: review.correct(next(sample).index, camp=next(camps)), AUDIT)
    quoted = (q for camp in result.summary()["camps"].values() for q in camp["representatives"])
    report("leaving a quotation out", lambda: review.correct(next(quoted)["index"], excluded=True))
    report("the summary with its estimates", result.summary)
    for filters in ({}, {"camp": "against"}, {"order": "doubt"}, {"q": "park"}, {"q": "nowhere"}):
        report(f"1,000 rows, {filters}", lambda f=filters: next(review.rows(**f), None))
    with TemporaryDirectory() as folder:
        report("the CSV", lambda: result.save(Path(folder, "camps.csv")), repeats=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000, 100_000])
    for rows in parser.parse_args().rows:
        print(f"{rows:,} rows")
        fields = {"context": CONTEXT, "statements": islice(cycle(COMMENTS), rows)}
        with Client() as client, client.job("polarization", fields) as result:
            measure(result)


if __name__ == "__main__":
    main()
