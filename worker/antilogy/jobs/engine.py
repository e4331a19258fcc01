"""Everything that runs models in one process: the batch loop, jobs, and following promotions."""

from antilogy.core.repeating import Repeating
from antilogy.core.replies import ModelInfo
from antilogy.core.settings import Settings
from antilogy.inference.families import FAMILIES
from antilogy.inference.loading import LoadedModels
from antilogy.jobs.runner import JobRunner
from antilogy.store.store import Store
from antilogy.worker.batch_loop import BatchLoop
from antilogy.worker.local_queue import LocalQueue


class Engine:
    def __init__(self, store: Store, settings: Settings, *, limit: int) -> None:
        """Returns once the default models can answer. Others load when they are asked for."""
        self._registry = store.registry
        self._models = LoadedModels(store.registry.artifacts.get, settings)
        self._champions: dict[str, ModelInfo] = {}
        self._follow()
        loop = BatchLoop(self._models, settings)
        self.queue = LocalQueue(loop, limit=limit)
        self.jobs = JobRunner(loop, store.jobs, store.chunks, settings)
        self._follower = Repeating("champions", self._follow, pause=2)

    def close(self) -> None:
        self._follower.stop()
        self.jobs.close()
        self.queue.close()

    def _follow(self) -> None:
        """Load a new champion before a request has to wait for it."""
        for name in FAMILIES:
            if (champion := self._registry.resolve(name)) != self._champions.get(name):
                self._champions[name] = champion
                self._models.get(champion)
