"""The families of model, and all that serving needs to know of each."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from antilogy.core.labels import DocumentExample, PairExample, StanceExample
from antilogy.doge.model import Doge
from antilogy.doge.settings import DogeCalibration, DogeSettings
from antilogy.ecase.model import Ecase
from antilogy.ecase.settings import EcaseCalibration, EcaseSettings
from antilogy.encoder.model import Encoder
from antilogy.encoder.settings import EncoderCalibration, EncoderSettings
from antilogy.inference import samples
from antilogy.runtime.manifest import FamilyName
from antilogy.runtime.sequences import Plan
from antilogy.verifier.model import Verifier
from antilogy.verifier.settings import VerifierCalibration, VerifierSettings

Model = Doge | Ecase | Encoder | Verifier


@dataclass(frozen=True, kw_only=True)
class Family:
    model: Callable[..., Model]
    settings: type[BaseModel]
    calibration: type[BaseModel]
    network: str
    """Its torch class, as `module:name`. Only the torch backend imports it."""
    reads_short_texts: bool
    samples: Callable[[Any], Iterable[Plan[list[float]]]]
    """Requests whose probabilities show whether a model works."""
    examples: tuple[type[BaseModel], ...]
    learns_from: str
    """Those examples, in words."""
    needs_careful_int8: bool = False
    """Whether the quicker form of int8 moves its answers too far."""
    multilingual: str | None = None
    """The bundled model for text that is not English."""


FAMILIES: dict[FamilyName, Family] = {
    "doge": Family(
        model=Doge,
        settings=DogeSettings,
        calibration=DogeCalibration,
        network="antilogy.doge.network:DogeNetwork",
        reads_short_texts=True,
        samples=samples.pairs,
        examples=(PairExample, StanceExample),
        learns_from="pairs and stances",
        multilingual="doge-multilingual",
    ),
    "ecase": Family(
        model=Ecase,
        settings=EcaseSettings,
        calibration=EcaseCalibration,
        network="antilogy.ecase.network:EcaseNetwork",
        reads_short_texts=False,
        samples=samples.documents,
        examples=(DocumentExample,),
        learns_from="documents",
        needs_careful_int8=True,
    ),
    "encoder": Family(
        model=Encoder,
        settings=EncoderSettings,
        calibration=EncoderCalibration,
        network="antilogy.encoder.network:EncoderNetwork",
        reads_short_texts=True,
        samples=samples.cosines,
        examples=(),
        learns_from="no examples",
    ),
    "verifier": Family(
        model=Verifier,
        settings=VerifierSettings,
        calibration=VerifierCalibration,
        network="antilogy.verifier.network:VerifierNetwork",
        reads_short_texts=True,
        samples=samples.inferences,
        examples=(),
        learns_from="no examples",
    ),
}
