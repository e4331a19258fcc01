"""What a verifier's checkpoint records about its network."""

from pydantic import Field

from antilogy.core.requests import Frozen


class VerifierSettings(Frozen):
    max_tokens: int = Field(default=512, ge=16)


class VerifierCalibration(Frozen):
    """Its probabilities are the backbone's own."""
