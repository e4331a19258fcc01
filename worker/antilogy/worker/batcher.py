"""Answers many tasks at once, in rounds, so that a small one never waits for all of a large one."""

import logging
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from antilogy.core.errors import AntilogyError, InferenceError, UnavailableError
from antilogy.core.language import language_warnings
from antilogy.core.logs import wordless
from antilogy.core.replies import Reply
from antilogy.inference.loaded import Loaded
from antilogy.inference.loaded_models import LoadedModels
from antilogy.inference.tasks import KINDS
from antilogy.runtime.backend import Results, finish, run_sequences
from antilogy.runtime.cache import Cache
from antilogy.runtime.sequences import Plan, TokenSequence
from antilogy.worker.messages import Outcome, Task

log = logging.getLogger(__name__)

MOST_TASKS = 64
_TURNS_A_ROUND = 4  # Enough for sorting by length to pay.
_BATCHES_A_TURN = {"cpu": 4, "cuda": 1}  # For each lane.
_BACKGROUND_TOKENS = 4096  # At most, in a job's batch. A direct request may have to wait for one.
_STARVING_SECONDS = 2
_RESTING_SECONDS = 10
_BROKEN = "The model fails on any input. See the worker's log, and restart it if this lasts."

K = TypeVar("K", bound=Hashable)


@dataclass
class _Active:
    task: Task
    loaded: Loaded
    plan: Plan[Reply]
    warnings: list[str]
    todo: dict[TokenSequence, None]
    """An ordered set, by length."""
    started: float
    results: Results
    batch: int = 1

    @property
    def allowance(self) -> int:
        """The tokens of one turn."""
        batching, device = self.loaded.batching, self.loaded.backend.device
        return _BATCHES_A_TURN[device] * batching.lanes * batching.token_budget

    def next_sequences(self, turns: float) -> list[TokenSequence]:
        taken: list[TokenSequence] = []
        for sequence in self.todo:
            enough = len(taken) >= self.loaded.batching.lanes
            if enough and len(sequence) * (len(taken) + 1) > turns * self.allowance:
                break
            taken.append(sequence)
        return taken


class Batcher(Generic[K]):
    """Used from one thread. The queue names each task by a key of its own choosing."""

    def __init__(self, models: LoadedModels, cache: Cache, *, deadline_seconds: float) -> None:
        self._models, self._cache, self._deadline_seconds = models, cache, deadline_seconds
        self._background_ran = time.monotonic()
        self._active: dict[K, _Active] = {}
        self._failed: dict[K, Outcome] = {}
        self._step_started: float | None = None
        self._broken_until = 0.0

    @property
    def keys(self) -> list[K]:
        return [*self._active, *self._failed]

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

    def room(self, *, background: bool) -> int:
        return MOST_TASKS - sum(a.task.background == background for a in self._active.values())

    def add(self, key: K, task: Task) -> None:
        self._step_started = time.monotonic()
        try:
            self._active[key] = self._planned(task)
        except Exception as error:
            self._failed[key] = _failure(error, task)
        self._step_started = None

    def drop(self, key: K) -> None:
        self._active.pop(key, None)
        self._failed.pop(key, None)

    def run_round(self, is_wanted: Callable[[], bool] = lambda: False) -> dict[K, Outcome]:
        """Give the tasks that have waited longest a turn, and return those that are now done.

        A round of jobs' work ends with the batches under way once the loop `is_wanted` elsewhere.
        """
        self._step_started = time.monotonic()
        has_jobs = any(active.task.background for active in self._active.values())
        has_direct = any(not active.task.background for active in self._active.values())
        # Jobs wait for direct requests, but never so long that they stand still.
        is_starving = time.monotonic() - self._background_ran >= _STARVING_SECONDS
        background = has_jobs and (is_starving or not has_direct)
        for loaded, sequences in self._next_round(background=background).items():
            if background:
                results = _run_background(loaded, sequences, lambda: has_direct or is_wanted())
            else:
                results = loaded.run(sequences)
            if _any_failed(results) and _is_broken(loaded):
                self._give_up_on(loaded)
            else:
                self._cache.keep(loaded.model.info.digest, results)
                self._share(loaded, results)
        if background or not has_jobs:
            self._background_ran = time.monotonic()
        self._step_started = None
        done = [key for key, active in self._active.items() if not active.todo]
        outcomes, self._failed = self._failed, {}
        return outcomes | {key: _outcome(self._active.pop(key)) for key in done}

    def _planned(self, task: Task) -> _Active:
        started = time.monotonic()
        if task.kind not in KINDS:
            raise UnavailableError("The worker is older than the API. Upgrade it.")
        kind, loaded = KINDS[task.kind], self._models.get(task.model)
        request = kind.request.model_validate_json(task.request)
        plan = kind.plan(loaded.model, request)
        known = self._cache.known(task.model.digest, plan.sequences)
        todo = dict.fromkeys(sorted((s for s in plan.sequences if s not in known), key=len))
        warnings = [] if task.background else language_warnings(request)
        return _Active(task, loaded, plan, warnings, todo, started, known)

    def _next_round(self, *, background: bool) -> dict[Loaded, list[TokenSequence]]:
        chosen: dict[Loaded, list[TokenSequence]] = {}
        left = float(_TURNS_A_ROUND)
        for key, active in list(self._active.items()):
            if active.task.background == background and active.todo and left > 0.5:
                sequences = active.next_sequences(left if background else 1)
                chosen.setdefault(active.loaded, []).extend(sequences)
                left -= sum(map(len, sequences)) / active.allowance
                self._active[key] = self._active.pop(key)  # To the back of the line.
        return chosen

    def _give_up_on(self, loaded: Loaded) -> None:
        """The fault is not the tasks', so they may be tried again, here or on another worker."""
        self._broken_until = time.monotonic() + _RESTING_SECONDS
        for key in [key for key, active in self._active.items() if active.loaded is loaded]:
            del self._active[key]
            self._failed[key] = Outcome.failure(UnavailableError(_BROKEN))

    def _share(self, loaded: Loaded, results: Results) -> None:
        """Hand each result to every task that needs it, whoever's turn it was."""
        served = []
        for active in self._active.values():
            if active.loaded is loaded and (needed := [s for s in results if s in active.todo]):
                served.append(active)
                for sequence in needed:
                    active.results[sequence] = results[sequence]
                    del active.todo[sequence]
        for active in served:
            active.batch = max(active.batch, len(served))
        direct = [active.task.id for active in served if not active.task.background]
        sizes = {
            "requests": len(served),
            "sequences": len(results),
            "tokens": sum(map(len, results)),
        }
        fields = {"model": loaded.model.info.name, **sizes, "request_ids": ",".join(direct)}
        log.log(logging.INFO if direct else logging.DEBUG, "batch", extra={"fields": fields})


def _run_background(
    loaded: Loaded, sequences: list[TokenSequence], interrupted: Callable[[], bool]
) -> Results:
    budget = min(loaded.batching.token_budget, _BACKGROUND_TOKENS)
    batching = replace(loaded.batching, token_budget=budget)
    return run_sequences(loaded.backend, sequences, batching, interrupted)


def _any_failed(results: Results) -> bool:
    return any(isinstance(result, InferenceError) for result in results.values())


def _is_broken(loaded: Loaded) -> bool:
    tokenizer = loaded.model.tokenizer
    harmless = tokenizer.marked([tokenizer.encode("a")] * 2)
    return _any_failed(loaded.run([harmless]))


def _outcome(active: _Active) -> Outcome:
    try:
        reply = finish(active.plan, active.results)
        reply.warnings += active.warnings
        seconds = time.monotonic() - active.started
        return Outcome(body=reply.model_dump_json(), seconds=seconds, batch=active.batch)
    except Exception as error:
        return _failure(error, active.task)


def _failure(error: Exception, task: Task) -> Outcome:
    if not isinstance(error, AntilogyError):
        log.error(
            "A task failed", exc_info=wordless(error), extra={"fields": {"request_id": task.id}}
        )
        name = type(error).__name__
        error = InferenceError(f"The worker failed on this request ({name}). See its log.")
    return Outcome.failure(error)
