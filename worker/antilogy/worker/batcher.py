"""Runs many callers' sequences in shared cycles, so that a few never wait for all of many."""

import logging
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

from antilogy.core.errors import InferenceError, UnavailableError
from antilogy.inference.loading import Loaded
from antilogy.runtime.backend import Results, run_sequences
from antilogy.runtime.cache import Cache
from antilogy.runtime.sequences import TokenSequence

log = logging.getLogger(__name__)

_TURNS_A_CYCLE = 4  # Enough for sorting by length to pay.
_BATCHES_A_TURN = {"cpu": 4, "cuda": 1}  # For each lane.
_BACKGROUND_TOKENS = 4096  # At most, in a job's batch. A direct request may have to wait for one.
_STARVING_SECONDS = 2
_RESTING_SECONDS = 10
_BROKEN = "The model fails on any input. See the worker's log, and restart it if this lasts."

K = TypeVar("K", bound=Hashable)


class Work(NamedTuple):
    loaded: Loaded
    sequences: list[TokenSequence]
    id: str = ""
    """The request's or the job's, for the log."""
    background: bool = False
    """A job's work gives way to direct requests."""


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

    @property
    def allowance(self) -> int:
        """The tokens of one turn."""
        batching, device = self.work.loaded.batching, self.work.loaded.backend.device
        return _BATCHES_A_TURN[device] * batching.lanes * batching.token_budget

    def next_sequences(self, turns: float) -> list[TokenSequence]:
        taken: list[TokenSequence] = []
        for sequence in self.todo:
            enough = len(taken) >= self.work.loaded.batching.lanes
            if enough and len(sequence) * (len(taken) + 1) > turns * self.allowance:
                break
            taken.append(sequence)
        return taken


class Batcher(Generic[K]):
    """Used from one thread. Its user names each piece of work by a key of its own choosing."""

    def __init__(self, cache: Cache, *, deadline_seconds: float) -> None:
        self._cache, self._deadline_seconds = cache, deadline_seconds
        self._background_ran = time.monotonic()
        self._active: dict[K, _Active] = {}
        self._step_started: float | None = None
        self._broken_until = 0.0

    @property
    def keys(self) -> list[K]:
        return [*self._active]

    @property
    def is_stuck(self) -> bool:
        """Whether it has been at one step for longer than any caller would wait."""
        started = self._step_started
        return started is not None and time.monotonic() - started > self._deadline_seconds

    def check_ready(self) -> None:
        if self.is_stuck:
            raise UnavailableError("The model is not responding. Restart Antilogy if this lasts.")
        if time.monotonic() < self._broken_until:
            raise UnavailableError(_BROKEN)

    def add(self, key: K, work: Work) -> None:
        known = self._cache.known(work.loaded.model.info.digest, work.sequences)
        todo = dict.fromkeys(sorted((s for s in work.sequences if s not in known), key=len))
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
            return is_whole and ((background and has_direct) or should_pause())

        for loaded, sequences in self._next_cycle(background=background, whole=is_whole).items():
            batching = loaded.batching
            if background and batching.token_budget > _BACKGROUND_TOKENS:
                batching = replace(batching, token_budget=_BACKGROUND_TOKENS)
            results = run_sequences(loaded.backend, sequences, batching, interrupted)
            if _any_failed(results) and _is_broken(loaded):
                ended |= self._give_up_on(loaded)
            else:
                self._cache.keep(loaded.model.info.digest, results)
                self._share(loaded, results)
        if background or not has_jobs:
            self._background_ran = time.monotonic()
        self._step_started = None
        ended |= {key: Done(a.results, a.batch) for key, a in self._active.items() if not a.todo}
        self._active = {key: active for key, active in self._active.items() if key not in ended}
        return ended

    def _next_cycle(self, *, background: bool, whole: bool) -> dict[Loaded, list[TokenSequence]]:
        chosen: dict[Loaded, list[TokenSequence]] = {}
        left = float(_TURNS_A_CYCLE)
        for key, active in list(self._active.items()):
            if active.work.background == background and active.todo and left > 0.5:
                sequences = active.next_sequences(left if whole else 1)
                chosen.setdefault(active.work.loaded, []).extend(sequences)
                left -= sum(map(len, sequences)) / active.allowance
                self._active[key] = self._active.pop(key)  # To the back of the line.
        return chosen

    def _give_up_on(self, loaded: Loaded) -> dict[K, UnavailableError]:
        """The fault is not the work's, so it may be tried again, here or on another worker."""
        self._broken_until = time.monotonic() + _RESTING_SECONDS
        keys = (key for key, active in self._active.items() if active.work.loaded is loaded)
        return {key: UnavailableError(_BROKEN) for key in keys}

    def _share(self, loaded: Loaded, results: Results) -> None:
        """Hand each result to all the work that needs it, whoever's turn it was."""
        served = []
        for active in self._active.values():
            if active.work.loaded is loaded and (
                needed := [s for s in results if s in active.todo]
            ):
                served.append(active)
                for sequence in needed:
                    active.results[sequence] = results[sequence]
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


def _any_failed(results: Results) -> bool:
    return any(isinstance(result, InferenceError) for result in results.values())


def _is_broken(loaded: Loaded) -> bool:
    tokenizer = loaded.model.tokenizer
    harmless = tokenizer.marked([tokenizer.encode("a")] * 2)
    return _any_failed(loaded.run([harmless]))
