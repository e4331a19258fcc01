"""What some sources say for and against each claim."""

from antilogy.analyses import samples, sources
from antilogy.analyses.analysis import Conclusion, Route
from antilogy.analyses.evidence import verifying, weighing
from antilogy.analyses.evidence.claims import Claims
from antilogy.analyses.evidence.replies import EvidenceReply
from antilogy.analyses.evidence.reports import EvidencePresenter
from antilogy.analyses.evidence.review import EvidenceReview
from antilogy.analyses.findings import finding_rows
from antilogy.analyses.rounds import Answers

_NO_CLAIMS = "The draft holds only questions and headings, so there was nothing to check."


class EvidenceRequest(Claims):
    sources: sources.Sources


class Evidence(sources.SourcesAnalysis[Claims]):
    name, options = "evidence", Claims
    rounds = (sources.SPLIT, verifying.ENCODE, verifying.VERIFY, verifying.NARROW, verifying.LEAN)
    presenter, review = EvidencePresenter(), EvidenceReview
    routes = (
        Route(
            "evidence",
            "What do the sources say for and against each claim?",
            EvidenceRequest,
            EvidenceReply,
            {
                "one_claim": {"claims": [samples.CLAIM], "sources": samples.SOURCES},
                "a_draft": {"draft": samples.CLAIM, "sources": samples.SOURCES},
            },
        ),
    )

    def conclude(self, answers: Answers[Claims]) -> Conclusion:
        claims = list(weighing.results(answers))
        summary = {
            "draft": answers.options.draft,
            "sources": sources.searched(answers),
            "warnings": [] if claims else [_NO_CLAIMS],
        }
        return Conclusion(summary, finding_rows((claim.claim, claim) for claim in claims))
