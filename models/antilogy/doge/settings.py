"""What a DoGE checkpoint records about its network and its calibration."""

from typing import Any, Literal

from pydantic import Field, model_validator

from antilogy.core.requests import Frozen

# The order of the stance head's classes. The pair head's are restates, contradicts and neither.
FOR, AGAINST, NEUTRAL = range(3)


class DogeSettings(Frozen):
    embedding: Literal["stance", "cls", "mean"] = "stance"
    """`stance` is built by `network.embed`. The paper's `cls`, and `mean`, are plain pooling."""
    use_context: bool = True
    relevance: bool = False
    """Whether it has the heads that say why a statement is neutral, and if two share a point."""
    max_tokens: int = Field(default=512, ge=16)

    @model_validator(mode="before")
    @classmethod
    def _without_gist(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """Checkpoints of format 2 may have a gist head, whose work the sentence encoder does."""
        return {name: value for name, value in fields.items() if name != "gist"}


class DogeCalibration(Frozen):
    stance_temperature: float = Field(default=1, gt=0)
    neutral_bias: float = 0
    off_topic_bias: float = 0
    """Added to `neutral_bias`, as far as the `reason` head takes a statement to be off topic."""
    pair_temperature: float = Field(default=1, gt=0)
    neither_bias: float = 0
