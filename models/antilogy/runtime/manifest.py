"""`manifest.json`: everything about a checkpoint but its weights."""

import hashlib
import json
from typing import Any, Literal

from pydantic import BaseModel

from antilogy.core.records import Source

FORMAT_VERSION = 2

FamilyName = Literal["doge", "ecase", "encoder", "verifier"]
Metrics = dict[str, dict[str, float]]
"""By corpus, and then by metric."""


class Backbone(BaseModel):
    source: str
    """A Hugging Face hub id, or a local folder."""
    revision: str | None
    files: dict[str, str]
    """The SHA-256 of each file that the checkpoint needs from it."""


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    task: FamilyName
    backbone: Backbone
    files: dict[str, str]
    """The SHA-256 of each file in the folder."""
    adapter_scale: float
    settings: dict[str, Any]
    calibration: dict[str, float]
    recipe: dict[str, Any]
    data_fingerprint: str
    sources: list[Source]
    metrics: Metrics
    """On validation data."""
    harmless_precisions: list[str] = []
    """Those measured to cost at most half a point on the mean metric, and on none beyond chance."""
    languages: list[str] = ["en"]
    """ISO 639-1 codes of those that it has been measured on."""
    encoder: str = "encoder"
    """The registered sentence encoder that goes with it."""

    @property
    def companions(self) -> dict[FamilyName, str]:
        """By family, the registered models that read the same text as this one."""
        if self.task != "doge":
            return {}
        verifier = "verifier" if self.languages == ["en"] else "verifier-multilingual"
        return {"encoder": self.encoder, "verifier": verifier}

    @property
    def terms(self) -> str:
        licences = " | ".join(dict.fromkeys(source.licence for source in self.sources))
        terms = f"The terms of {self.backbone.source} apply, with those of its own data."
        terms += f" So do those of the training data: {licences}." if licences else ""
        restricted = [source.name for source in self.sources if source.commercial is False]
        if restricted:
            terms += f" Not for commercial use, because of {' and '.join(restricted)}."
        return terms

    @property
    def digest(self) -> str:
        """Covers all that decides an answer, and nothing that only describes the run."""
        decisive = [self.files, self.backbone.files, self.adapter_scale]
        decisive += [self.settings, self.calibration]
        return hashlib.sha256(json.dumps(decisive, sort_keys=True).encode()).hexdigest()
