"""An analysis of two rounds and two models. Run as a program, it is `antilogy` with that added.

It finds the statements that are against a context, and then counts the propositions of each.
"""

import os
import time
from pathlib import Path

from pydantic import BaseModel

from antilogy.analyses.analysis import Analysis, Command, Layout, Round, Route
from antilogy.analyses.registry import ANALYSES
from antilogy.core.replies import Reply
from antilogy.core.requests import Document, InContext, Texts
from antilogy.doge.placement import Placement, plan_placement
from antilogy.runtime.sequences import together


class ObjectorsRequest(InContext):
    comments: Texts


class Size(BaseModel):
    propositions: int


class ObjectorsReply(Reply):
    objectors: int
    results: list[dict]


def place(doge, options, rows):
    encode = doge.tokenizer.encode
    return together(plan_placement(doge, encode(row.text), encode(options.context)) for row in rows)


def objections(answers):
    placed = answers.results(Placement)
    return ({"of": number, "text": text} for number, text, each in placed if each.camp == "against")


def measure(ecase, options, rows):
    if (marker := os.environ.get("HANG_AND_TOUCH")) and rows[0]["of"] > 200:
        Path(marker).touch()
        time.sleep(600)
    if any(row["text"] == "The park is bad" for row in rows):
        raise ValueError("A fault in the plan")
    plans = (ecase.plan_structure(Document(text=row["text"])) for row in rows)
    return together(p.then(lambda graph: Size(propositions=len(graph.propositions))) for p in plans)


class Objectors(Analysis):
    name, family, rows_field = "objectors", "doge", "comments"
    routes = (
        Route("objectors", "Who objects, and at what length?", ObjectorsRequest, ObjectorsReply),
    )
    command = Command("objectors", "Measure the objections.", "A table.")
    layouts = {"rows": Layout(("camp", "propositions"))}  # noqa: RUF012
    rounds = (Round(place), Round(measure, objections, model="ecase"))

    def summarise(self, answers):
        return {"objectors": sum(1 for _ in answers.results(Size, round=1))}

    def row_results(self, answers, summary):
        sizes = {row["of"]: size.propositions for _, row, size in answers.results(Size, round=1)}
        for number, _, _, result in answers.of_round(0):
            yield {"camp": result.get("camp"), "propositions": sizes.get(number)}


if __name__ == "__main__":
    ANALYSES.append(Objectors())

    from antilogy.cli.app import main

    main()
