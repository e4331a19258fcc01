"""Runs many callers' sequences in shared cycles, so that a few never wait for all of many."""

import functools
import logging
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

from antilogy.core.errors import InferenceError, OutOfMemoryError, Remedy, UnavailableError
from antilogy.inference.loading import Loaded
from antilogy.runtime.backend import Results, run_sequences
from antilogy.runtime.cache import Cache
from antilogy.runtime.sequences import Batching, TokenSequence

log = logging.getLogger(__name__)

_TURNS_A_CYCLE = 4  # Enough for sorting by length to pay.
_SMALL_BATCHES_A_TURN = 4  # For each lane of a CPU. A card's lane has one.
_HURRYING_SECONDS = 30  # After a direct request has found other work under way.
_STARVING_SECONDS = 2
_RESTING_SECONDS = 10

K = TypeVar("K", bound=Hashable)
_Turns = dict[Hashable, list[TokenSequence]]
"""The sequences of one model's cycle, by scope."""


class Work(NamedTuple):
    loaded: Loaded
    sequences: list[TokenSequence]
    id: str = ""
    """The request's or the job's, for the log."""
    background: bool = False
    """A job's work gives way to direct requests, and leaves nothing in the cache."""
    owner: str = ""
    """Who sent a direct request."""

    @property
    def scope(self) -> Hashable:
        """Outputs are reused only within it, or a quick answer would show what others sent."""
        caller = self.id if self.background else self.owner
        return self.loaded.model.info.digest, self.background, caller


class Done(NamedTuple):
    results: Results
    batch: int
    """The most callers that it shared a cycle with, itself included."""


@dataclass
class _Active:
    work: Work
    todo: dict[TokenSequence, None]
    """An ordered set, by length."""
    results: Results
    batch: int = 1

    def __post_init__(self) -> None:
        self.scope = self.work.scope

    def next_sequences(self, tokens: float) -> list[TokenSequence]:
        taken: list[TokenSequence] = []
        fewest = self.work.loaded.batching.lanes
        for sequence in self.todo:
            if len(taken) >= fewest and len(sequence.ids) * (len(taken) + 1) > tokens:
                break
            taken.append(sequence)
        return taken


class Batcher(Generic[K]):
    """Used from one thread. Its user names each piece of work by a key of its own choosing."""

    def __init__(self, cache: Cache, *, deadline_seconds: float) -> None:
        self._cache, self._deadline_seconds = cache, deadline_seconds
        self._background_ran = time.monotonic()
        self._active: dict[K, _Active] = {}
        self._hurrying_until = 0.0
        self._step_started: float | None = None
        self._broken: InferenceError | None = None
        self._broken_until = 0.0

    @property
    def keys(self) -> list[K]:
        return [*self._active]

    @property
    def is_stuck(self) -> bool:
        """Whether it has been at one batch for longer than any caller would wait."""
        started = self._step_started
        return started is not None and time.monotonic() - started > self._deadline_seconds

    def check_ready(self) -> None:
        if self.is_stuck:
            raise UnavailableError(
                "The model is not responding.",
                Remedy("tell_operator", "Restart Antilogy if this lasts."),
            )
        if self._broken and time.monotonic() < self._broken_until:
            raise _unavailable(self._broken)

    def add(self, key: K, work: Work) -> None:
        if self._active and not work.background:
            self._hurrying_until = time.monotonic() + _HURRYING_SECONDS
        known = {} if work.background else self._cache.known(work.scope, work.sequences)
        unknown = [s for s in work.sequences if s not in known] if known else work.sequences
        todo = dict.fromkeys(sorted(unknown, key=lambda sequence: len(sequence.ids)))
        self._active[key] = _Active(work, todo, known)

    def drop(self, key: K) -> None:
        self._active.pop(key, None)

    def run_cycle(
        self, should_pause: Callable[[], bool] = lambda: False
    ) -> dict[K, Done | UnavailableError]:
        """Give a turn to the work that has waited longest, and return what has now ended.

        Jobs and a lone request take a whole cycle each, since lanes fall idle at every cycle's end.
        Such a cycle stops after the batches under way, once `should_pause` is true.
        """
        self._step_started = time.monotonic()
        ended: dict[K, Done | UnavailableError] = {}
        has_jobs = any(active.work.background for active in self._active.values())
        has_direct = any(not active.work.background for active in self._active.values())
        # Jobs wait for direct requests, but never so long that they stand still.
        is_starving = time.monotonic() - self._background_ran >= _STARVING_SECONDS
        background = has_jobs and (is_starving or not has_direct)
        is_whole = background or len(self._active) == 1

        def interrupted() -> bool:
            self._step_started = time.monotonic()
            return is_whole and ((background and has_direct) or should_pause())

        is_hurried = (background and has_direct) or time.monotonic() < self._hurrying_until
        for loaded, turns in self._next_cycle(background, is_whole, is_hurried).items():
            batching = loaded.batching.hurried() if is_whole and is_hurried else loaded.batching
            sequences = chain.from_iterable(turns.values())
            results = run_sequences(loaded.backend, sequences, batching, interrupted)
            if _first_error(results) and (error := _error_on_any_input(loaded)):
                ended |= self._give_up_on(loaded, error)
            else:
                self._share(loaded, turns, results, keep=not background)
        if background or not has_jobs:
            self._background_ran = time.monotonic()
        self._step_started = None
        ended |= {key: Done(a.results, a.batch) for key, a in self._active.items() if not a.todo}
        self._active = {key: active for key, active in self._active.items() if key not in ended}
        return ended

    def _next_cycle(self, background: bool, whole: bool, hurried: bool) -> dict[Loaded, _Turns]:
        chosen: dict[Loaded, _Turns] = {}
        left = float(_TURNS_A_CYCLE)
        for key, active in list(self._active.items()):
            if active.work.background == background and active.todo and left > 0.5:
                allowance = _allowance(active.work.loaded.batching, hurried or not whole)
                sequences = active.next_sequences((left if whole else 1) * allowance)
                turns = chosen.setdefault(active.work.loaded, {})
                turns.setdefault(active.scope, []).extend(sequences)
                left -= sum(map(len, sequences)) / allowance
                self._active[key] = self._active.pop(key)  # To the back of the line.
        return chosen

    def _give_up_on(self, loaded: Loaded, error: InferenceError) -> dict[K, UnavailableError]:
        """The fault is not the work's, so it may be tried again, here or on another worker."""
        self._broken, self._broken_until = error, time.monotonic() + _RESTING_SECONDS
        keys = (key for key, active in self._active.items() if active.work.loaded is loaded)
        return {key: _unavailable(error) for key in keys}

    def _share(self, loaded: Loaded, turns: _Turns, results: Results, *, keep: bool) -> None:
        """Hand each result to all the work in its scope that needs it, whoever's turn it was."""
        by_scope = {
            scope: {s: found for s in sequences if (found := results.get(s)) is not None}
            for scope, sequences in turns.items()
        }
        if keep:
            for scope, own in by_scope.items():
                self._cache.keep(scope, own)
        served = []
        for active in self._active.values():
            own = by_scope.get(active.scope, {})
            if needed := own.keys() & active.todo.keys():
                served.append(active)
                for sequence in needed:
                    active.results[sequence] = own[sequence]
                    del active.todo[sequence]
        for active in served:
            active.batch = max(active.batch, len(served))
        direct = [active.work.id for active in served if not active.work.background]
        sizes = {
            "requests": len(served),
            "sequences": len(results),
            "tokens": sum(map(len, results)),
        }
        fields = {"model": loaded.model.info.name, **sizes, "request_ids": ",".join(direct)}
        log.log(logging.INFO if direct else logging.DEBUG, "batch", extra={"fields": fields})


@functools.cache
def _allowance(batching: Batching, hurried: bool) -> int:
    """The tokens of one turn."""
    batches = batching.lanes * (1 if batching.pads else _SMALL_BATCHES_A_TURN)
    return batches * (batching.hurried() if hurried else batching).token_budget


def _first_error(results: Results) -> InferenceError | None:
    return next((error for error in results.values() if isinstance(error, InferenceError)), None)


def _error_on_any_input(loaded: Loaded) -> InferenceError | None:
    tokenizer = loaded.model.tokenizer
    harmless = tokenizer.marked([tokenizer.encode("a")] * 2)
    return _first_error(loaded.run([harmless]))


def _unavailable(error: InferenceError) -> UnavailableError:
    if isinstance(error, OutOfMemoryError):
        return UnavailableError(error.cause, error.remedy)
    remedy = Remedy("tell_operator", "See the worker's log, and restart it if this lasts.")
    return UnavailableError("The model fails on any input.", remedy)
