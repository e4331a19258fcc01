"""What an ECASE checkpoint records about its network and its calibration."""

from typing import Literal, Self

from pydantic import Field, model_validator

from antilogy.core.requests import Frozen

NONE, SUPPORT, ATTACK = range(3)


class EcaseSettings(Frozen):
    window: int = Field(default=20, ge=1)
    """The paper's L: how many propositions apart a source and its target may be."""
    layout: Literal["shared", "per-head"] = "shared"
    """`per-head` is the paper's: a backward and a forward window for every target."""
    sentence_attention: bool = True
    pair_features: bool = True
    """Beyond the paper: each proposition's mean vector, the pair's product and its distance."""
    competition: bool = True
    """Beyond the paper: a source's possible targets compete for it."""
    two_levels: bool = False
    """Beyond the paper: a long document is read by sections, and then by their main claims."""
    paragraph_marks: bool = False
    """The network is shown where paragraphs start, so a document that fits is read whole."""
    max_tokens: int = Field(default=512, ge=16)
    proposition_tokens: int = Field(default=128, ge=1)

    @model_validator(mode="after")
    def _two_fit(self) -> Self:
        if 2 * self.proposition_tokens + 3 > self.max_tokens:
            raise ValueError("max_tokens must hold two propositions; lower proposition_tokens")
        if self.two_levels and self.layout != "shared":
            raise ValueError('two_levels needs layout = "shared"')
        if self.paragraph_marks and not self.two_levels:
            raise ValueError("paragraph_marks needs two_levels")
        return self


class EcaseCalibration(Frozen):
    temperature: float = Field(default=1, gt=0)
    support_bias: float = 0
    attack_bias: float = 0
    head_bias: float = 0
    """Added to the log odds of a link whose target is known to be one."""
    support_threshold: float = 0.5
    attack_threshold: float = 0.5
    head_threshold: float = 0.5
    conclusion_odds: float = Field(default=8, gt=0)
    """Multiplies the odds that a section's conclusion links to a thesis. 1 changes nothing."""
