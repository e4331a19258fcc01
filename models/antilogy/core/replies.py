"""What the models' replies share. Fields and enum values that a newer server adds are tolerated."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, Field

from antilogy.core.errors import SetupError

Verdict = Literal["opposed", "aligned", "unrelated"]
RelationType = Literal["support", "attack"]
Role = Literal["claim", "premise", "none"]
CampName = Literal["for", "against", "neutral"]
Reason = Literal["no_side", "off_topic", "no_answer"]
Pinned = Annotated[bool, Field(description="Whether the reviewer chose this quotation.")]
Trimmed = Annotated[
    int, Field(description="How many statements had more than the writer's own words.")
]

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
        return data_frame([self.model_dump(exclude={"model", "warnings"})])

    def _frame_of(self, field: str) -> Any:
        """A row for each item of that list. It has its columns even if it has no rows."""
        (kind,) = get_args(type(self).model_fields[field].annotation)
        frame = data_frame(self.model_dump(include={field})[field])
        return frame if len(frame) else frame.reindex(columns=list(kind.model_fields))


class ListReply(Reply):
    """Its one list is `results`."""

    def to_pandas(self) -> Any:
        return self._frame_of("results")


def data_frame(rows: list[dict[str, Any]]) -> Any:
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


class BatchReply(ListReply):
    results: list[PairResult]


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


class Passage(BaseModel):
    """One sentence, or up to three where it cannot stand alone."""

    source: str | int = Field(description="Its source's id.")
    start: int = Field(description="In code points of the source as sent.")
    end: int
    text: str
    page: int | None = Field(default=None, description="In a PDF, counted from 1.")
    section: str | None = Field(default=None, description="Its headings, outermost first.")
    lead_in: str | None = Field(
        default=None, description="What introduces a list's item, or a cell's row and column names."
    )
    before: str = Field(default="", description="The sentence before it.")
    after: str = Field(default="", description="The sentence after it.")


class SearchedSource(BaseModel):
    id: str | int
    passages: int = Field(description="How many it was cut into.")
