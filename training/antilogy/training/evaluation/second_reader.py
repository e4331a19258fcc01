"""Measures what a second reader adds to a DoGE model's camps, for several shares of the rows."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from antilogy.analyses.llm import Failures, Llm, LlmError
from antilogy.analyses.prompts import TASKS, row_message
from antilogy.core.replies import CAMPS
from antilogy.runtime.sequences import Array
from antilogy.training.corpora.examples import Group
from antilogy.training.evaluation import camps
from antilogy.training.evaluation.figures import Service
from antilogy.training.evaluation.suite import Section

SHARES = (0, 0.1, 0.2, 0.33, 0.5, 1)


def sections(
    service: Service, model: str, llm: Llm, files: Mapping[str, Sequence[Group]]
) -> Iterator[Section]:
    """A file's rows compete for the calls as one table's do. No learned layer is fitted."""
    at_share: dict[float, dict[str, Array]] = {share: {} for share in SHARES}
    for name, groups in files.items():
        rows, read = camps.placements(service, model, groups), _answers(llm, groups)
        by_doubt, figures = np.argsort(rows[:, camps.CONFIDENCE], kind="stable"), []
        for share in SHARES:
            asked = by_doubt[: round(share * len(rows))]
            answered = asked[read[asked] >= 0]
            at_share[share][name] = revised = rows.copy()
            revised[answered, camps.SAID] = read[answered]
            figures.append(next(camps.figures(revised))._replace(metric=_title(share, [rows])))
        yield Section(f"{name}: macro-F1 (failed calls: {(read < 0).sum():,})", figures)
    scores = [
        next(camps.overall(placed))._replace(metric=_title(share, list(placed.values())))
        for share, placed in at_share.items()
    ]
    yield Section("real-text score", scores)


def _answers(llm: Llm, groups: Sequence[Group]) -> Array:
    """(statements,): the place in CAMPS of the LLM's answer, or -1 if it gave none."""
    calls = [
        llm.ask(
            TASKS["polarization"].instructions({}, {"context": group.context}),
            row_message(statement.text),
        )
        for group in groups
        for statement in group.statements
        if statement.camp is not None
    ]
    answers, failures = np.full(len(calls), -1), Failures()
    for number, call in enumerate(calls):
        try:
            answers[number] = CAMPS.index(call.result()["camp"])
            failures.clear()
        except LlmError as error:
            failures.add(error)
    return answers


def _title(share: float, files: Sequence[Array]) -> str:
    return f"{share:.0%} of the rows, {sum(round(share * len(rows)) for rows in files):,} calls"
