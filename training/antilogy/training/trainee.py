"""What the training loop needs from a method."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import torch
from torch import Tensor, nn

from antilogy.core.records import Source
from antilogy.core.replies import ModelInfo
from antilogy.runtime.backend import finish, run_sequences
from antilogy.runtime.encoder import Network
from antilogy.runtime.manifest import Metrics
from antilogy.runtime.sequences import Batching, Plan, TokenSequence, padded
from antilogy.runtime.torch_backend import TorchBackend

UNREGISTERED = ModelInfo(name="training", version=0, digest="")
PASSES = Batching(2048)
"""What goes through the encoder at once. A step may take several passes."""

T = TypeVar("T")


@dataclass(frozen=True)
class Dataset(Generic[T]):
    name: str
    train: Sequence[T]
    validation: Sequence[T]
    repeat: float


class Validation(NamedTuple):
    main: float
    """The epoch that scores highest on this is the one kept."""
    metrics: Metrics
    calibration: dict[str, float]


class Trainee(Protocol):
    @property
    def network(self) -> Network: ...

    @property
    def objective(self) -> nn.Module:
        """Holds the network. Called on one step's examples, it gives their loss."""

    @property
    def teacher_sources(self) -> Sequence[Source]:
        """The data of any model that it imitates. It carries their terms too."""

    def steps(self, epoch: int) -> Sequence[Any]:
        """The same on every call, so that a run can resume."""

    def validate(self) -> Validation:
        """Calibrate, and measure with that calibration."""


def inputs_for(network: nn.Module, batch: Sequence[TokenSequence]) -> dict[str, Tensor]:
    device = next(network.parameters()).device
    return {name: torch.from_numpy(array).to(device) for name, array in padded(batch).items()}


def finished(network: Network, plans: Sequence[Plan[T]]) -> list[T]:
    """Carry out plans as a worker would, on the network that is being trained."""
    sequences = (sequence for plan in plans for sequence in plan.sequences)
    results = run_sequences(TorchBackend(network), sequences, PASSES)
    return [finish(plan, results) for plan in plans]
