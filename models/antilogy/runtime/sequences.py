"""Token sequences, and how they are packed into batches."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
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

    def batches(self, sequences: Iterable[TokenSequence]) -> list[list[TokenSequence]]:
        """The distinct sequences, longest first. If they are few, each lane still gets some."""
        ordered = sorted(dict.fromkeys(sequences), key=len, reverse=True)
        most_rows = math.ceil(len(ordered) / self.lanes)
        groups: list[list[TokenSequence]] = []
        for sequence in ordered:
            if groups and len(groups[-1]) < most_rows and self._fits(sequence, groups[-1]):
                groups[-1].append(sequence)
            else:
                groups.append([sequence])
        return groups

    def _fits(self, sequence: TokenSequence, group: list[TokenSequence]) -> bool:
        longest = len(group[0])
        shortest = min(_LEAST_FILL * longest, longest - _FREE_PADDING) if self.pads else longest
        return len(sequence) >= shortest and longest * (len(group) + 1) <= self.token_budget


def padded(sequences: Sequence[TokenSequence]) -> Arrays:
    """The network's inputs: three of (batch, tokens), and `spans` of (batch, spans, 2)."""
    ids, mask, types = np.zeros((3, len(sequences), max(map(len, sequences))), np.int64)
    spans = np.zeros((len(sequences), max(len(s.spans) for s in sequences), 2), np.int64)
    for row, sequence in enumerate(sequences):
        ids[row, : len(sequence)] = sequence.ids
        mask[row, : len(sequence)] = 1
        spans[row, : len(sequence.spans)] = sequence.spans
        if sequence.second_text is not None:
            types[row, sequence.second_text : len(sequence)] = 1
    return {"input_ids": ids, "attention_mask": mask, "token_type_ids": types, "spans": spans}


def stacked(outputs: Sequence[Arrays]) -> Arrays:
    """The outputs for several sequences, each with a first axis that runs over them."""
    return {name: np.stack([output[name] for output in outputs]) for name in outputs[0]}
