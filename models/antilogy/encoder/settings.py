"""What an encoder's checkpoint records about its network."""

from pydantic import Field

from antilogy.core.requests import Frozen


class EncoderSettings(Frozen):
    max_tokens: int = Field(default=256, ge=16)


class EncoderCalibration(Frozen):
    """It gives no probabilities, so it has nothing to calibrate."""
