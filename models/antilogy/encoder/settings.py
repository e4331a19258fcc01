"""What an encoder's checkpoint records about its network."""

from pydantic import BaseModel, ConfigDict, Field


class EncoderSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    max_tokens: int = Field(default=256, ge=16)


class EncoderCalibration(BaseModel):
    """It gives no probabilities, so it has nothing to calibrate."""

    model_config = ConfigDict(extra="forbid", frozen=True)
