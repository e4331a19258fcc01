"""Where sources contradict each other, or themselves."""

from itertools import groupby

from antilogy.analyses import samples, sources
from antilogy.analyses.analysis import Conclusion, Route
from antilogy.analyses.contradictions import judging
from antilogy.analyses.contradictions.replies import Comparison, ContradictionsReply
from antilogy.analyses.contradictions.reports import ContradictionsPresenter
from antilogy.analyses.contradictions.stances import overall_stances
from antilogy.analyses.findings import FindingsReview, finding_rows
from antilogy.analyses.rounds import Answers
from antilogy.core.records import Fields

_ONE_SOURCE = "There is only one source. Add another, or ask to look within each source."


class ContradictionsRequest(Comparison):
    sources: sources.Sources


class ContradictionsReview(FindingsReview):
    def certainty(self, answer: Fields) -> float:
        return float(answer["probability"])


class Contradictions(sources.SourcesAnalysis[Comparison]):
    name, options = "contradictions", Comparison
    rounds = (sources.SPLIT, judging.ENCODE, judging.SIDE, judging.SCREEN, judging.VERIFY)
    presenter, review = ContradictionsPresenter(), ContradictionsReview
    routes = (
        Route(
            "contradictions",
            "Where do the sources contradict each other?",
            ContradictionsRequest,
            ContradictionsReply,
            {"two_sources": {"sources": samples.SOURCES}},
        ),
    )

    def conclude(self, answers: Answers[Comparison]) -> Conclusion:
        pairs, options = judging.contradictions(answers), answers.options
        compared = _compared(answers)
        is_alone = sum("error" not in source for source in compared) == 1 and not options.within
        summary = {
            "sources": compared,
            "omitted": len(pairs[options.top_k :]),
            "warnings": [_ONE_SOURCE] * is_alone,
        }
        found = ((f"{pair.x.text}\n{pair.y.text}", pair) for pair in pairs[: options.top_k])
        return Conclusion(summary, finding_rows(found))


def _compared(answers: Answers[Comparison]) -> list[Fields]:
    """The sources, each with what its other version lacks, and its stance on any context."""
    compared = sources.searched(answers)
    for number, group in groupby(judging.unmatched(answers), lambda place: place.source):
        own = list(group)
        listed = [place.cited().model_dump() for place in own[: answers.options.top_k]]
        compared[number] |= {"unmatched": listed, "unmatched_count": len(own)}
    if opinions := judging.opinions_of(answers):
        places = list(sources.passages_of(answers).values())
        for number, (stance, shown) in overall_stances(opinions, places).items():
            copies = () if shown is None else places[shown]
            passage = next((p.cited().model_dump() for p in copies if p.source == number), None)
            compared[number] |= {"stance": stance, "passage": passage}
    return compared
