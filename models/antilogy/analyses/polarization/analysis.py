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
from antilogy.analyses.vectors import encoding, quantised_of, vectors_of
from antilogy.core.records import Fields
from antilogy.core.requests import InContext, Texts
from antilogy.doge.model import Doge
from antilogy.doge.placement import Placement
from antilogy.runtime.sequences import Plan
from antilogy.text.own_words import own_words

_EXAMPLE = [samples.FOR, samples.AGAINST, "When is the vote?"]


class PolarizationRequest(InContext):
    statements: Texts


class _Read(Placement):
    own_words: str | None = None
    """What was placed, if that is less than was sent."""


def _place(model: Doge, options: InContext, rows: list[Statement]) -> Plan[list[_Read]]:
    texts = [own_words(row.text) for row in rows]

    def read(placements: list[Placement]) -> list[_Read]:
        return [
            _Read(**vars(placement), own_words=None if text == row.text else text)
            for row, text, placement in zip(rows, texts, placements, strict=True)
        ]

    return place(model, options.context, texts).then(read)


def _read(answers: Answers[InContext]) -> Iterator[tuple[int, str, Placement]]:
    for number, row, found in answers.results(_PLACE):
        yield number, row.text if found.own_words is None else found.own_words, found


def _placed(answers: Answers[InContext]) -> Iterator[Placed]:
    for row, vector in zip(_read(answers), vectors_of(answers, _ENCODE), strict=True):
        yield Placed(*row, vector)


_PLACE = Round(Statement, _Read, _place)
_ENCODE = encoding(lambda answers: (text for _, text, _ in _read(answers)))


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
            return placement.model_dump(exclude={"embedding", "own_words"}) | {
                "representative": next(representatives),
                "duplicate_of": found.originals.get(number),
            }

        blanks = 0
        for _, row, read in answers.results(_PLACE):
            blanks += not row.text
            found.summary.trimmed += read.own_words is not None
        warnings = camps.warnings_for(found.summary, blanks)
        rows = answers.rows(_PLACE, final, quantised_of(answers, _ENCODE))
        return Conclusion(found.summary.model_dump() | {"warnings": warnings}, rows)
