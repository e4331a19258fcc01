"""Sets a job aside while its models are downloaded and built, so that it holds up no other."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from antilogy.core import threads
from antilogy.core.errors import AntilogyError
from antilogy.core.replies import ModelInfo
from antilogy.inference.loading import LoadedModels
from antilogy.store.chunks import Chunks, Lease
from antilogy.worker.batch_loop import unexpected

log = logging.getLogger(__name__)

_RETRY_SECONDS = 15


class WaitingJobs:
    def __init__(self, models: LoadedModels, chunks: Chunks, wake: Callable[[], None]) -> None:
        self._models, self._chunks, self._wake = models, chunks, wake
        self.ids: set[str] = set()
        """The jobs that this worker should pass over for now."""
        self._built: set[str] = set()
        """Digests. Such a model loads in a moment, even if it has had to make room for others."""

    def set_aside(self, lease: Lease) -> bool:
        """False if the lease's models are at hand. Otherwise its chunk goes back."""
        needed = (lease.spec.model, *lease.spec.other_models.values())
        missing = [m for m in needed if not (m.digest in self._built or self._models.has(m))]
        if not missing:
            return False
        self._chunks.release(lease)
        reason = f"The model {missing[0].name} is being downloaded and built."
        self._chunks.set_waiting(lease.job, reason, replace=False)
        self.ids.add(lease.job)
        threads.start(partial(self._load, lease.job, missing))
        return True

    def _load(self, job_id: str, models: list[ModelInfo]) -> None:
        reason = None
        try:
            for model in models:
                self._models.get(model)
                self._built.add(model.digest)
        except Exception as error:
            cause = error if isinstance(error, AntilogyError) else unexpected(error, job_id)
            reason = f"The model {model.name} cannot be loaded. {cause.detail}"
            log.warning("%s Trying again.", reason)
        with suppress(AntilogyError):  # The next attempt, or the first progress, sets it right.
            self._chunks.set_waiting(job_id, reason)
        time.sleep(_RETRY_SECONDS if reason else 0)
        self.ids.discard(job_id)
        self._wake()
