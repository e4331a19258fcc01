"""Recipes: TOML files that say what to train, on what, and how."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from antilogy.core.errors import DataError
from antilogy.core.validation import explain
from antilogy.doge.settings import DogeSettings
from antilogy.ecase.settings import EcaseSettings
from antilogy.training.corpora import catalogue, files

PACKAGED = Path(__file__).parent / "recipes"

Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Data(_Table):
    corpus: str
    path: str | None = None
    repeat: float = Field(default=1, ge=0)
    """Passes in each epoch. 0.5 takes half of it each time, and 0 only validates on it."""
    validation_limit: int | None = Field(default=None, ge=0)
    labels: dict[str, Literal["support", "attack", "none"]] = {}
    reversals: bool = True
    """Whether reversed claims are used. Under them, a comment such as "Yes!" changes no sides."""

    @property
    def name(self) -> str:
        return self.path or self.corpus


class Adapter(_Table):
    rank: int = Field(default=16, ge=0)
    """0 fine-tunes the whole encoder."""
    scale: float = Field(default=2, gt=0)
    frozen_layers: int = Field(default=0, ge=0)


class Optimiser(_Table):
    epochs: int = Field(default=3, ge=1)
    most_steps: int | None = Field(default=None, ge=1)
    """Each epoch is shuffled, and ends after this many steps."""
    rate: float = Field(default=4e-4, gt=0)
    head_rate: float = Field(default=1e-3, gt=0)
    warmup: Share = 0.06
    decay: bool = True
    batch_tokens: int = Field(default=1000, ge=1)
    encoder_dropout: bool = True
    bfloat16: bool = False
    """Multiply matrices in bfloat16, on a CPU that can. Weights and sums stay in fp32."""
    int8: Share = 0
    """The share of the steps, from the start, that use `int8.py` where the CPU can."""


class DogeObjective(_Table):
    dichotomous: Weight = 1
    contrastive: Weight = 3
    stance: Weight = 1
    verdict: Weight = 1
    side: Weight = 0
    point: Weight = 0
    polarity: Weight = 0
    reason: Weight = 0.5
    same_point: Weight = 0.3
    """With `reason`, the losses of the heads that `network.relevance` adds."""
    dichotomous_temperature: float = Field(default=0.2, gt=0)
    contrastive_temperature: float = Field(default=1, gt=0)
    printed_distance: bool = False
    draw: int = Field(default=6, ge=2)
    """How many statements of one context are trained on together."""
    borrowed_neutrals: Share = 1
    """The chance that a draw with no neutral statement borrows one."""
    near_neutrals: Share = 0
    """The share of those that come from another context of the same corpus."""
    cross_pairs: Share = 0.1
    """How many pairs the pair head is shown, for each statement."""
    claim_pairs: Share = 0.5
    """The chance that a draw of findings is also paired with their claim, as a statement."""

    @model_validator(mode="before")
    @classmethod
    def _without_gist(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """Every recipe that is stored in a checkpoint of format 2 names a gist teacher."""
        return {name: value for name, value in fields.items() if name != "gist_teacher"}


class Distillation(_Table):
    teacher: str
    """A registered doge model, or a checkpoint folder."""
    weight: Weight = 2
    temperature: float = Field(default=2, gt=0)
    moved: Share = 0.1
    """The chance that a draw is moved under another context, where only the teacher labels it."""
    pairs: Share = 0.1
    """How many pairs that only the teacher labels are shown, for each statement."""
    skip: list[str] = []
    """Corpora that the teacher is not asked about, such as those in a language that it lacks."""


class EcaseObjective(_Table):
    similarity: Weight = 0.01
    selection: Weight = 0
    kinds: Weight = 0
    thesis: Weight = 1
    unbroken: Share = 0
    """The chance that a document is shown without its paragraph breaks."""
    layouts: Share = 0
    """The chance that a document is laid out afresh, with breaks, headings, lists and wrapping."""
    abridged: Share = 0
    """The chance that a long document loses paragraphs, until it can be read whole."""
    sectioned: Share = 0
    """The chance that a short document with paragraphs and a thesis is read as a long one is."""
    marker_masking: Share = 0.5
    proposition_masking: Share = 0.15
    own_units: Share = 0
    """The chance that a document is shown as the service would split it."""
    unlinked_tokens: int | None = Field(default=None, ge=1)
    """Text outside the argument is cut to this many tokens, which saves time."""


class _Recipe(_Table):
    task: str
    backbone: str
    revision: str | None = None
    after: str | None = None
    """A recipe to train first, with this one's backbone, shape, seed and fold."""
    languages: list[str] = Field(default=["en"], min_length=1)
    """ISO 639-1 codes. Text in any other language gets a warning."""
    encoder: str = "encoder"
    """The registered sentence encoder that themes, evidence and contradictions use with it."""
    seed: int = Field(default=0, ge=0, lt=2**31)
    fold: int | None = Field(default=None, ge=0)
    """With this set, the train and validation splits are pooled and this fold validates."""
    folds: int = Field(default=5, ge=2)
    repeat_over: Literal["seeds", "folds"] | None = None
    seeds: list[Annotated[int, Field(ge=0, lt=2**31)]] = Field(default=[0, 1, 2], min_length=1)
    adapter: Adapter = Adapter()
    optimiser: Optimiser = Optimiser()
    data: list[Data] = Field(min_length=1)

    @model_validator(mode="after")
    def _known_corpora(self) -> Self:
        known = catalogue.names(self.task)
        for entry in self.data:
            if entry.corpus not in known:
                raise ValueError(f"data names {entry.corpus}; use one of {', '.join(known)}")
        if (self.fold or 0) >= self.folds:
            raise ValueError(f"fold counts from 0, so it must be below {self.folds}")
        if len({entry.name for entry in self.data}) < len(self.data):
            raise ValueError("data names one folder twice; use `repeat` to weigh it")
        return self


class DogeRecipe(_Recipe):
    task: Literal["doge"]
    network: DogeSettings = DogeSettings()
    objective: DogeObjective = DogeObjective()
    distillation: Distillation | None = None

    @model_validator(mode="after")
    def _has_a_phase(self) -> Self:
        if self.objective.polarity and self.network.embedding != "stance":
            raise ValueError('objective.polarity needs network.embedding = "stance"')
        return self

    @model_validator(mode="after")
    def _skips_own_corpora(self) -> Self:
        skipped = self.distillation.skip if self.distillation else []
        if unknown := sorted(set(skipped) - {entry.name for entry in self.data}):
            raise ValueError(f"distillation.skip names {unknown[0]}, which is not in data")
        return self


class EcaseRecipe(_Recipe):
    task: Literal["ecase"]
    network: EcaseSettings = EcaseSettings()
    objective: EcaseObjective = EcaseObjective()


Recipe = DogeRecipe | EcaseRecipe


def load_recipe(name: str, overrides: Sequence[str] = ()) -> Recipe:
    """A packaged recipe or a file, changed by overrides such as `optimiser.epochs=1`."""
    packaged = {path.stem: path for path in sorted(PACKAGED.glob("*.toml"))}
    path = packaged.get(name, Path(name))
    if not path.is_file():
        raise DataError(f"There is no recipe {name}. Name a file, or one of {', '.join(packaged)}.")
    with files.reading(path):
        fields = tomllib.loads(files.read_text(path))
    return resolved(fields, overrides, str(path))


def resolved(fields: dict[str, Any], overrides: Sequence[str], path: str) -> Recipe:
    for override in overrides:
        _apply(override, fields)
    if fields.get("task") not in ("doge", "ecase"):
        raise DataError(f'{path}: set task to "doge" or "ecase".')
    kind = DogeRecipe if fields["task"] == "doge" else EcaseRecipe
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise DataError(f"{path}: {explain(error.errors())}.") from error


def _apply(override: str, fields: dict[str, Any]) -> None:
    key, equals, text = override.partition("=")
    table, _, field = key.strip().rpartition(".")
    target = fields.setdefault(table, {}) if table else fields
    if not equals or not isinstance(target, dict):
        raise DataError(f"Cannot apply --set {override}. Write it as TABLE.FIELD=VALUE.")
    try:
        target[field] = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        target[field] = text  # A shell has taken the quotes off a string.
    if key.strip() == "backbone":
        fields.pop("revision", None)  # It pinned the backbone that was replaced.
