"""Token sequences, and how they are packed into batches."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from antilogy.core.text import Span

Array = NDArray[Any]
Arrays = dict[str, Array]
T = TypeVar("T", covariant=True)
U = TypeVar("U")

# A row shorter than this share of its batch's longest would be mostly padding.
_LEAST_FILL = 0.75
_FREE_PADDING = 8


@dataclass(frozen=True, slots=True)
class TokenSequence:
    ids: tuple[int, ...]
    spans: tuple[Span, ...]
    """The tokens that the network pools. Each span begins with the token that marks it."""
    second_text: int | None = None
    """Where the second text of a pair begins."""

    def __len__(self) -> int:
        return len(self.ids)

    def __hash__(self) -> int:
        return hash(self.ids)


@dataclass(frozen=True)
class Plan(Generic[T]):
    """The sequences that a request needs, and the step that makes a result of their outputs."""

    sequences: list[TokenSequence]
    finish: Callable[[list[Arrays]], T]

    def then(self, step: Callable[[T], U]) -> "Plan[U]":
        return Plan(self.sequences, lambda outputs: step(self.finish(outputs)))


def together(plans: Iterable[Plan[U]]) -> Plan[list[U]]:
    """One plan that gives each of the plans' results, in order."""
    listed = list(plans)

    def finish(outputs: list[Arrays]) -> list[U]:
        unread = iter(outputs)
        return [plan.finish(list(islice(unread, len(plan.sequences)))) for plan in listed]

    return Plan([sequence for plan in listed for sequence in plan.sequences], finish)


@dataclass(frozen=True)
class Batching:
    token_budget: int
    """The most tokens in a batch, padding included."""
    pads: bool = True
    """Otherwise only sequences of one length share a batch.

    Padding changes the last bits of a sum, and int8 rounding amplifies that.
    """
    lanes: int = 1
    """How many batches run at once."""
    overhead: int = 0
    """What any batch costs the device, in tokens. That much padding is worth one batch fewer."""
    hurried_budget: int | None = None
    """A smaller `token_budget`, for when somebody may be waiting for the batch to end."""

    def hurried(self) -> "Batching":
        most = self.hurried_budget or self.token_budget
        return replace(self, token_budget=min(self.token_budget, most))

    def batches(self, sequences: Iterable[TokenSequence]) -> list[list[TokenSequence]]:
        """The distinct sequences, longest first. If they are few, each lane still gets some."""
        ordered = sorted(dict.fromkeys(sequences), key=lambda s: len(s.ids), reverse=True)
        most_rows = math.inf if self.overhead else math.ceil(len(ordered) / self.lanes)
        groups: list[list[TokenSequence]] = []
        longest = room = padding = 0
        for sequence in ordered:
            padding += longest - (length := len(sequence.ids))
            if room > 0 and (length == longest or self._may_pad(length, longest, padding)):
                groups[-1].append(sequence)
            else:
                groups.append([sequence])
                longest, room, padding = length, int(min(self.token_budget / length, most_rows)), 0
            room -= 1
        return groups

    def _may_pad(self, length: int, longest: int, padding: int) -> bool:
        is_near = length >= min(_LEAST_FILL * longest, longest - _FREE_PADDING)
        return self.pads and (is_near or padding <= self.overhead)


def padded(sequences: Sequence[TokenSequence]) -> Arrays:
    """The network's inputs: three of (batch, tokens), and `spans` of (batch, spans, 2)."""
    lengths = [len(sequence.ids) for sequence in sequences]
    ids, mask, types = np.zeros((3, len(sequences), max(lengths)), np.int64)
    spans = np.zeros((len(sequences), max(len(s.spans) for s in sequences), 2), np.int64)
    for row, (sequence, length) in enumerate(zip(sequences, lengths, strict=True)):
        ids[row, :length] = sequence.ids
        mask[row, :length] = 1
        spans[row, : len(sequence.spans)] = sequence.spans
        if sequence.second_text is not None:
            types[row, sequence.second_text : length] = 1
    return {"input_ids": ids, "attention_mask": mask, "token_type_ids": types, "spans": spans}


def stacked(outputs: Sequence[Arrays]) -> Arrays:
    """The outputs for several sequences, each with a first axis that runs over them."""
    return {name: np.array([output[name] for output in outputs]) for name in outputs[0]}
