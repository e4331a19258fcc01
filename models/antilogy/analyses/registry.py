"""Every analysis. A new one needs its module, and a line here."""

from typing import Any

from antilogy.analyses.analysis import Analysis, Route
from antilogy.analyses.contradictions.analysis import Contradictions
from antilogy.analyses.counterarguments.analysis import Counterarguments
from antilogy.analyses.dichotomy import Dichotomies
from antilogy.analyses.embeddings.analysis import Embeddings
from antilogy.analyses.evidence.analysis import Evidence
from antilogy.analyses.polarization.analysis import Polarization
from antilogy.analyses.structure import Structure
from antilogy.analyses.themes.analysis import Themes
from antilogy.core.errors import InvalidInputError

ANALYSES: list[Analysis[Any]] = [
    Dichotomies(),
    Embeddings(),
    Structure(),
    Counterarguments(),
    Polarization(),
    Themes(),
    Evidence(),
    Contradictions(),
]


def analysis_named(task: object) -> Analysis[Any]:
    for analysis in ANALYSES:
        if analysis.name == task:
            return analysis
    raise InvalidInputError(f"task must be one of {', '.join(known.name for known in ANALYSES)}.")


def routes() -> dict[str, tuple[Analysis[Any], Route]]:
    return {route.path: (analysis, route) for analysis in ANALYSES for route in analysis.routes}
