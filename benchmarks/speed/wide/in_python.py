"""A client in this process. What is too large for a direct route goes as a job."""

from contextlib import ExitStack
from itertools import cycle, islice

import pandas

from antilogy.analyses.samples import COMMENTS
from antilogy.client import Client
from speed.wide.inputs import CONTEXT


def features(settings, inputs, timed):
    comments, sources = inputs.comments(300), inputs.sources(40_000, count=20)
    pairs, draft = pandas.DataFrame(inputs.pairs(200)), inputs.text(1000, seed=1)
    with Client(**settings) as client:
        client.evidence([CONTEXT], [{"id": 0, "text": CONTEXT}])  # To load the models.
        client.argument_structure(CONTEXT)
        with timed("dichotomy: 20 calls"):
            for pair in inputs.pairs(20):
                client.dichotomy(**pair)
        with timed("dichotomy_batch: a frame of 200 pairs"):
            client.dichotomy_batch(pairs).to_pandas()
        with timed("embeddings: 300 texts"):
            client.embeddings(CONTEXT, comments)
        with timed("polarization: a column of 300, to a frame"):
            client.polarization(CONTEXT, pandas.Series(comments)).to_pandas()
        with timed("counterarguments: 300 candidates"):
            client.counterarguments(CONTEXT, comments[0], comments)
        with timed("themes: 300 comments, 20 own"):
            client.themes(comments, themes=comments[:20]).to_pandas()
        with timed("evidence: a draft of 1,000 characters against 40,000"):
            client.evidence(draft=draft, sources=sources)
        with timed("contradictions: 4,000 characters, each with itself too"):
            client.contradictions(sources[:2], context=CONTEXT, within=True)
        with timed("argument_structure: 100 propositions"):
            client.argument_structure(propositions=inputs.claims(100))
        _reviewed(client, inputs, timed)


def _reviewed(client, inputs, timed):
    """A few texts are repeated, so that the model takes no time."""
    fields = {"context": CONTEXT, "statements": islice(cycle(COMMENTS), 10_000 * inputs.scale)}
    with ExitStack() as stack:
        with timed("a job of 10,000 comments"):
            result = stack.enter_context(client.job("polarization", fields))
        review = result.review()
        with timed("an audit of 100, labelled, and the summary"):
            for row in review.audit(100):
                review.correct(row.index, camp="for")
            result.summary()
        with timed("a page of a search"):
            next(review.rows(q="park"))
        with timed("all its rows"):
            list(result.rows())
        with timed("its CSV"):
            result.save(inputs.folder / "reviewed.csv")
