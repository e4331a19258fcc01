"""Who is for, who is against, and what each camp says."""

from collections.abc import Iterator

from antilogy.analyses import samples
from antilogy.analyses.analysis import Conclusion, Route
from antilogy.analyses.polarization import camps
from antilogy.analyses.polarization.replies import PolarizationReply
from antilogy.analyses.polarization.reports import CampsPresenter
from antilogy.analyses.polarization.representatives import Placed
from antilogy.analyses.polarization.review import CampsReview
from antilogy.analyses.rounds import Answers, Round
from antilogy.analyses.statements import Statement, StatementsAnalysis, place
from antilogy.analyses.vectors import encoding, quantised, vectors_of
from antilogy.core.records import Fields
from antilogy.core.requests import InContext, Texts
from antilogy.doge.model import Doge
from antilogy.doge.placement import Placement
from antilogy.runtime.sequences import Plan

_EXAMPLE = [samples.FOR, samples.AGAINST, "When is the vote?"]


class PolarizationRequest(InContext):
    statements: Texts


def _place(model: Doge, options: InContext, rows: list[Statement]) -> Plan[list[Placement]]:
    return place(model, options.context, (row.text for row in rows))


def _placed(answers: Answers[InContext]) -> Iterator[Placed]:
    return (Placed(number, row.text, found) for number, row, found in answers.results(_PLACE))


_PLACE = Round(Statement, Placement, _place)
_ENCODE = encoding(lambda answers: (row.text for row in _placed(answers)), jobs_only=True)


class Polarization(StatementsAnalysis[InContext]):
    name, options = "polarization", InContext
    rounds = (_PLACE, _ENCODE)
    presenter, review = CampsPresenter(), CampsReview
    routes = (
        Route(
            "polarization",
            "Who is for, who is against, and what does each camp say?",
            PolarizationRequest,
            PolarizationReply,
            {"comments": {"context": samples.CONTEXT, "statements": _EXAMPLE}},
        ),
    )

    def conclude(self, answers: Answers[InContext]) -> Conclusion:
        found = camps.summarise(lambda: _placed(answers), answers.options.context)
        representatives = iter(found.representatives)

        def final(number: int, placement: Placement) -> Fields:
            return placement.model_dump(exclude={"point", "embedding"}) | {
                "representative": next(representatives),
                "duplicate_of": found.originals.get(number),
            }

        warnings = camps.warnings_for(found.summary, sum(not row.text for row in _placed(answers)))
        rows = answers.rows(_PLACE, final, map(quantised, vectors_of(answers, _ENCODE)))
        return Conclusion(found.summary.model_dump() | {"warnings": warnings}, rows)
