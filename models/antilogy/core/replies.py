"""What callers get back. Fields and enum values that a newer server adds are tolerated."""

from typing import Any, Literal, get_args

from pydantic import BaseModel, Field

from antilogy.core.errors import SetupError

Verdict = Literal["opposed", "aligned", "unrelated"]
RelationType = Literal["support", "attack"]
Role = Literal["claim", "premise", "none"]
CampName = Literal["for", "against", "neutral"]
Reason = Literal["no_side", "off_topic", "no_answer"]
ClaimVerdict = Literal["supported", "contradicted", "disputed", "not_addressed"]

VERDICTS: tuple[Verdict, ...] = ("opposed", "aligned", "unrelated")
CAMPS: tuple[CampName, ...] = ("for", "against", "neutral")
REASONS: tuple[Reason, ...] = ("no_side", "off_topic", "no_answer")


class ModelInfo(BaseModel):
    name: str
    version: int = Field(description="Counts from 1 in each installation.")
    digest: str = Field(description="Identifies the weights anywhere.")
    precision: str | None = Field(
        default=None, description="fp32, fp16 or int8. Null in a job, whose workers may differ."
    )


class Reply(BaseModel):
    model: ModelInfo
    warnings: list[str] = []

    def to_pandas(self) -> Any:
        """Its results, one a row. A nested field gives columns such as `stance_x`."""
        return _frame([self.model_dump(exclude={"model", "warnings"})])

    def _frame_of(self, field: str) -> Any:
        """A row for each item of that list. It has its columns even if it has no rows."""
        (kind,) = get_args(type(self).model_fields[field].annotation)
        frame = _frame(self.model_dump(include={field})[field])
        return frame if len(frame) else frame.reindex(columns=list(kind.model_fields))


class _ListReply(Reply):
    """Its one list is `results`."""

    def to_pandas(self) -> Any:
        return self._frame_of("results")


def _frame(rows: list[dict[str, Any]]) -> Any:
    try:
        import pandas
    except ModuleNotFoundError as error:
        raise SetupError("to_pandas needs pandas. Install it: pip install pandas") from error
    return pandas.json_normalize(rows, sep="_")


class Probabilities(BaseModel):
    opposed: float
    aligned: float
    unrelated: float


class Stances(BaseModel):
    """From -1, against the context, to 1, for it."""

    x: float
    y: float


class Dichotomy(BaseModel):
    score: float = Field(description="One minus the cosine of the two embeddings, from 0 to 2.")
    relation: Verdict | str
    probabilities: Probabilities
    stance: Stances
    same_point: float | None = Field(
        default=None, description="The probability that the two speak to one point."
    )
    truncated: bool = Field(description="Whether some text did not fit the model's window.")


class DichotomyReply(Reply, Dichotomy):
    pass


class PairResult(Dichotomy):
    id: str | int | None = None


class BatchReply(_ListReply):
    results: list[PairResult]


class EmbeddingsReply(Reply):
    embeddings: list[list[float]] = Field(description="Unit length. `score` is 1 - dot product.")
    stances: list[float]
    truncated: list[bool]

    def to_pandas(self) -> Any:
        rows = zip(self.stances, self.embeddings, self.truncated, strict=True)
        return _frame([{"stance": s, "embedding": e, "truncated": t} for s, e, t in rows])


class Proposition(BaseModel):
    id: int
    start: int = Field(description="In code points: `text[start:end]` is the proposition.")
    end: int
    text: str
    role: Role | str
    truncated: bool
    paragraph: int | None = Field(default=None, description="From 0.")


class Relation(BaseModel):
    source: int = Field(description="The proposition that supports or attacks.")
    target: int
    type: RelationType | str
    probability: float


class Graph(BaseModel):
    propositions: list[Proposition]
    relations: list[Relation]
    threshold: float | None = Field(default=None, description="The one that applied to support.")
    theses: list[int] = Field(
        default=[], description="Each statement of a main claim, with the most argued first."
    )


class StructureReply(Graph, Reply):
    def to_pandas(self, *, relations: bool = False) -> Any:
        """Its propositions, or else its relations."""
        return self._frame_of("relations" if relations else "propositions")


class Counterargument(BaseModel):
    index: int = Field(description="Its place among the candidates.")
    id: str | int | None = Field(default=None, description="Its entry in `ids`, if they were sent.")
    text: str
    score: float
    probability: float = Field(description="That it opposes the statement.")
    strength: float = Field(description="What ranks it: that, and answering the same point.")
    truncated: bool


class CounterargumentsReply(_ListReply):
    results: list[Counterargument] = Field(description="Best first. Empty if nothing opposes.")
    verified: int | None = Field(
        default=None, description="How many distinct candidates, the nearest, the model read."
    )


class PlacedStatement(BaseModel):
    index: int
    camp: CampName | str
    stance: float
    confidence: float | None = Field(default=None, description="The probability of its camp.")
    relevance: float | None = Field(
        default=None, description="The probability that it speaks to the context at all."
    )
    reason: Reason | str | None = Field(default=None, description="Why a neutral takes no side.")
    representative: int | None = Field(
        default=None, description="The index of the quotation that it counts towards."
    )
    truncated: bool
    duplicate_of: int | None = Field(description="The first statement with (nearly) this text.")


class Representative(BaseModel):
    index: int
    text: str
    count: int = Field(description="How many statements it stands for.")
    reason: Reason | str | None = Field(default=None, description="Why a neutral takes no side.")


class Camp(BaseModel):
    count: int
    representatives: list[Representative]


class OpposedPair(BaseModel):
    x: int
    y: int
    score: float


class CampSummary(BaseModel):
    camps: dict[CampName, Camp]
    polarization: float = Field(description="From 0, one camp, to 1, two equal and firm camps.")
    addressed: int | None = Field(
        default=None, description="How many statements speak to the context."
    )
    opposed_pairs: list[OpposedPair]
    repeated: list[Representative] = Field(default=[], description="The ten most copied texts.")
    duplicates: int = Field(default=0, description="How many statements repeat an earlier one.")
    shortened: int = Field(default=0, description="How many statements are `truncated`.")
    histogram: list[int] = Field(
        default=[], description="Those that speak to the context, in 11 bins of stance."
    )
    histograms: dict[CampName, list[int]] = Field(default={}, description="The same, by camp.")


class PolarizationReply(Reply, CampSummary):
    statements: list[PlacedStatement]

    def to_pandas(self) -> Any:
        return self._frame_of("statements")


class Quote(BaseModel):
    index: int = Field(description="Its statement's.")
    start: int
    end: int
    text: str
    camp: CampName | str | None = None


class Theme(BaseModel):
    id: int
    label: str = Field(description="A short verbatim quotation, or the text that was given.")
    label_index: int | None = Field(description="The statement that the label quotes, if any.")
    keywords: list[str]
    count: int = Field(description="How many statements raise it.")
    distinct: int = Field(description="That count, with a form letter's copies counted once.")
    camps: dict[CampName, int] | None = Field(description="Null without a context.")
    quotes: list[Quote]


class Mention(BaseModel):
    """The span of a statement that raises a theme."""

    id: int
    start: int
    end: int
    probability: float


class ThemedStatement(BaseModel):
    index: int
    camp: CampName | str | None = Field(description="Null without a context.")
    themes: list[Mention] = Field(description="Best first. There may be none.")
    reason: Literal["no_answer"] | str | None = Field(description="Why it was set aside.")
    duplicate_of: int | None = Field(description="The first statement with (nearly) this text.")


class ThemeSummary(BaseModel):
    themes: list[Theme] = Field(description="The largest first, or else in the order given.")
    unthemed: int = Field(description="How many answers raise none of them.")
    non_answers: int
    duplicates: int = Field(description="How many answers repeat an earlier one.")


class ThemesReply(Reply, ThemeSummary):
    statements: list[ThemedStatement]

    def to_pandas(self, *, themes: bool = False) -> Any:
        """Its statements, or else its themes."""
        return self._frame_of("themes" if themes else "statements")


class Passage(BaseModel):
    """One sentence, or up to three where it cannot stand alone."""

    source: str | int = Field(description="Its source's id.")
    start: int = Field(description="In code points of the source as sent.")
    end: int
    text: str
    page: int | None = Field(default=None, description="In a PDF, counted from 1.")
    before: str = Field(default="", description="The sentence before it.")
    after: str = Field(default="", description="The sentence after it.")


class Finding(Passage):
    probability: float


class ClaimEvidence(BaseModel):
    claim: str
    verdict: ClaimVerdict | str = Field(description="It describes the sources, not the truth.")
    supporting: list[Finding] = Field(description="Best first.")
    contradicting: list[Finding] = Field(description="Best first.")


class EvidenceReply(_ListReply):
    results: list[ClaimEvidence] = Field(description="One for each claim, in order.")


class Contradiction(BaseModel):
    x: Passage = Field(description="The one that comes first in the sources.")
    y: Passage
    probability: float


class ContradictionsReply(_ListReply):
    results: list[Contradiction] = Field(description="Best first. There may be none.")
