"""Measures the time and memory of themes and evidence on large inputs, as jobs in this process.

python benchmarks/scale.py DATA, where DATA holds the stance corpora that are named below.
A number after it replaces 100,000 sentences, and the claims shrink in proportion.
"""

import random
import resource
import sys
import time
from pathlib import Path

from antilogy.client import Client
from antilogy.training.corpora import catalogue

COMMENTS, SENTENCES_A_CLAIM, SENTENCES_A_SOURCE = 10_000, 1000, 100


def timed(name, work):
    """Gives the CPU seconds, which other programs on the machine change little."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in KiB.
    print(f"{name}: {cpu:.1f} CPU s, {wall:.1f} s in all, peak {peak:.0f} MB so far", flush=True)
    return cpu


def texts_of(data, *corpora):
    groups = (group for name in corpora for group in catalogue.read(name, data, "train"))
    return sorted({each.text for group in groups for each in group.statements})


def themes(client, data, rng):
    texts = texts_of(data, "argkp", "valueeval", "room-for-debate", "convarg")
    comments = rng.sample(texts, COMMENTS)
    words = sum(len(each.split()) for each in comments) / COMMENTS
    timed(f"Themes of {COMMENTS:,} comments of {words:.0f} words", lambda: client.themes(comments))


def evidence(client, data, rng, most):
    """Each sentence gets a number, since one that is there twice would be read only once."""
    groups = catalogue.read("perspectrum", data, "train")[: most // SENTENCES_A_CLAIM]
    claims = [each.context for each in groups]
    texts = texts_of(data, "perspectrum")

    def search(count):
        sentences = [f"{rng.choice(texts).rstrip('. ')} ({n})." for n in range(count)]
        sources = [
            {"id": first, "text": "\n\n".join(sentences[first : first + SENTENCES_A_SOURCE])}
            for first in range(0, count, SENTENCES_A_SOURCE)
        ]
        name = f"{len(claims)} claims against {count:,} sentences"
        return timed(name, lambda: client.evidence(claims, sources))

    pairs = timed(
        "One claim read with 100 sentences", lambda: client.embeddings(claims[0], texts[:100])
    )
    small, large = search(most // 10), search(most)
    print(f"Ten times the sentences take {large / small:.1f} times as long.")
    every = pairs / 100 * len(claims) * most
    print(f"Reading every pair once would take {every / large:,.0f} times as long.")


if __name__ == "__main__":
    data, most = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100_000
    with Client(cache_bytes=0) as client:
        client.themes(["This loads the models."], context="It is not timed.")
        themes(client, data, random.Random(0))
        evidence(client, data, random.Random(0), most)
