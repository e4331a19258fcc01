"""Everything that runs models in one process: the batch loop, jobs, and following promotions."""

from concurrent.futures import Future

from antilogy.core.repeating import Repeating
from antilogy.core.replies import ModelInfo
from antilogy.core.settings import Settings
from antilogy.inference.loaded_models import LoadedModels
from antilogy.runtime.cache import Cache
from antilogy.store.store import Store
from antilogy.worker.batcher import Batcher
from antilogy.worker.job_runner import JobRunner
from antilogy.worker.local_queue import LocalQueue
from antilogy.worker.messages import Outcome

_DEFAULTS = ("doge", "ecase")


def batch_loop(models: LoadedModels, settings: Settings, *, limit: int) -> LocalQueue:
    cache, deadline = Cache(size=settings.cache_bytes), settings.deadline_seconds
    batcher: Batcher[Future[Outcome]] = Batcher(models, cache, deadline_seconds=deadline)
    return LocalQueue(batcher, limit=limit)


class Engine:
    def __init__(self, store: Store, settings: Settings, *, limit: int) -> None:
        """Returns once the default models can answer. Others load when they are asked for."""
        self._registry = store.registry
        self._models = LoadedModels(store.registry.artifacts.get, settings)
        self._champions: dict[str, ModelInfo] = {}
        self._follow()
        self.queue = batch_loop(self._models, settings, limit=limit)
        self.jobs = JobRunner(self.queue, self._models, store.jobs, store.chunks, settings)
        self._follower = Repeating("champions", self._follow, pause=2)

    def close(self) -> None:
        self._follower.stop()
        self.jobs.close()
        self.queue.close()

    def _follow(self) -> None:
        """Load a new champion before a request has to wait for it."""
        for name in _DEFAULTS:
            if (champion := self._registry.resolve(name)) != self._champions.get(name):
                self._champions[name] = champion
                self._models.get(champion)
