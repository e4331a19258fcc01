"""What a set of statements is about, with or without a proposal."""

from antilogy.analyses import samples
from antilogy.analyses.analysis import Conclusion, Route
from antilogy.analyses.rounds import Answers
from antilogy.analyses.statements import StatementsAnalysis
from antilogy.analyses.themes import finding, remarks
from antilogy.analyses.themes.editing import EditableReview
from antilogy.analyses.themes.reports import ThemesPresenter
from antilogy.analyses.themes.schema import Mention, ThemeOptions, ThemesReply, ThemesRequest
from antilogy.analyses.themes.tree import nested
from antilogy.core.records import Fields


class Themes(StatementsAnalysis[ThemeOptions]):
    name, options, rows_setting = "themes", ThemeOptions, "max_job_theme_statements"
    rounds = (
        remarks.CUT,
        remarks.ENCODE,
        remarks.PLACE_THEMES,
        finding.DECIDE,
        finding.READ_POINTS,
    )
    presenter, review = ThemesPresenter(), EditableReview
    routes = (
        Route(
            "themes",
            "What are the statements about, and how many raise each theme?",
            ThemesRequest,
            ThemesReply,
            {
                "comments": {"statements": samples.COMMENTS},
                "your_own_themes": {"statements": samples.COMMENTS, "themes": ["Buses", "Parks"]},
            },
        ),
    )

    def conclude(self, answers: Answers[ThemeOptions]) -> Conclusion:
        summary, codings, originals, readings = finding.summarise(answers)

        def final(number: int, cut: remarks.Cut) -> Fields:
            coding = codings[number]
            return {
                "camp": cut.camp,
                "themes": [dict(zip(Mention.model_fields, m, strict=True)) for m in coding or ()],
                "reason": "no_answer" if coding is None else None,
                "duplicate_of": originals.get(number),
            } | ({"points": readings[number]} if number in readings else {})

        vectors = (statement.vector for statement in remarks.statements_of(answers))
        warnings = _warnings(len(summary.themes), answers.options.count or 1)
        rows = answers.rows(remarks.CUT, final, vectors)
        fields = summary.model_dump()
        return Conclusion(fields | {"themes": nested(fields["themes"]), "warnings": warnings}, rows)


def _warnings(found: int, wanted: int) -> list[str]:
    if not found:
        return ["No theme was found. The statements are too few, or have too little in common."]
    warning = f"The statements are too few or too alike for more than {found:,} themes."
    return [warning] * (found < wanted)
