"""An analysis of two rounds and two models. Run as a program, it is `antilogy` with that added.

It finds the statements that are against a context, and then counts the propositions of each.
"""

import os
import time
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from antilogy.analyses.analysis import Analysis, Conclusion, Route
from antilogy.analyses.presenting import Command, Layout, Presenter
from antilogy.analyses.registry import ANALYSES
from antilogy.analyses.rounds import Round, TextRow
from antilogy.core.replies import Reply
from antilogy.core.requests import Document, InContext, Texts
from antilogy.doge.placement import Placement, plan_placement
from antilogy.runtime.sequences import together


class ObjectorsRequest(InContext):
    comments: Texts


class Objection(NamedTuple):
    of: int
    text: str


class Size(BaseModel):
    propositions: int


class ObjectorsReply(Reply):
    objectors: int
    results: list[dict]


def place(doge, options, rows):
    encode = doge.tokenizer.encode
    return together(plan_placement(doge, encode(row.text), encode(options.context)) for row in rows)


def objections(answers):
    placed = answers.results(PLACE)
    return (Objection(n, row.text) for n, row, placement in placed if placement.camp == "against")


def measure(ecase, options, rows):
    if (marker := os.environ.get("HANG_AND_TOUCH")) and rows[0].of > 200:
        Path(marker).touch()
        time.sleep(600)
    if any(row.text == "The park is bad" for row in rows):
        raise ValueError("A fault in the plan")
    plans = (ecase.plan_structure(Document(text=row.text)) for row in rows)
    return together(p.then(lambda graph: Size(propositions=len(graph.propositions))) for p in plans)


PLACE = Round(TextRow, Placement, place)
MEASURE = Round(Objection, Size, measure, "measure", objections, model="ecase")


class ObjectorsPresenter(Presenter):
    command = Command("objectors", "Measure the objections.", "A table.", prints="csv")
    layouts = {"rows": Layout(("camp", "propositions"))}  # noqa: RUF012


class Objectors(Analysis):
    name, options, rows_field = "objectors", InContext, "comments"
    routes = (Route("objectors", "Who objects?", ObjectorsRequest, ObjectorsReply),)
    rounds, presenter = (PLACE, MEASURE), ObjectorsPresenter()

    def conclude(self, answers):
        sizes = {row.of: size.propositions for _, row, size in answers.results(MEASURE)}

        def final(number, placement):
            return {"camp": placement.camp, "propositions": sizes.get(number)}

        return Conclusion({"objectors": len(sizes)}, answers.rows(PLACE, final))


if __name__ == "__main__":
    ANALYSES.append(Objectors())

    from antilogy.cli.app import main

    main()
