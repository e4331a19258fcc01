"""Everything that runs models in one process: the batch loop, jobs, and following promotions."""

from antilogy.analyses.answering import pinned_models
from antilogy.analyses.registry import analysis_named
from antilogy.core.errors import SetupError, UnknownModelError
from antilogy.core.repeating import Repeating
from antilogy.core.replies import ModelInfo
from antilogy.core.settings import Settings
from antilogy.inference.loading import LoadedModels
from antilogy.jobs.runner import JobRunner
from antilogy.runtime.pruning import prune
from antilogy.store.store import Store
from antilogy.worker.batch_loop import BatchLoop
from antilogy.worker.local_queue import LocalQueue


class Engine:
    def __init__(self, store: Store, settings: Settings, *, limit: int) -> None:
        """Returns once the preloaded models can answer. Others load when they are asked for."""
        self._registry, self._home = store.registry, settings.home
        self._models = LoadedModels(store.registry.artifacts.get, settings)
        self._preload = settings.preload
        self._followed: list[ModelInfo] = []
        self._follow()
        _pin_new_models(store)
        loop = BatchLoop(self._models, settings)
        self.queue = LocalQueue(loop, limit=limit)
        self.jobs = JobRunner(loop, store.jobs, store.chunks, settings)
        self._follower = Repeating("champions", self._follow, pause=2)
        self._pruner = Repeating("builds", self._prune, pause=300)

    def close(self) -> None:
        self._follower.stop()
        self._pruner.stop()
        self.jobs.close()
        self.queue.close()

    def _follow(self) -> None:
        """Load a new champion before a request has to wait for it."""
        wanted = self._registry.with_companions(map(self._resolve, self._preload))
        self._followed = [model for model in self._followed if model in wanted]
        for model in wanted:
            if model not in self._followed:
                self._followed.append(model)
                self._models.get(model)

    def _resolve(self, reference: str) -> ModelInfo:
        try:
            return self._registry.resolve(reference)
        except UnknownModelError as error:
            raise SetupError(f"ANTILOGY_PRELOAD holds {reference}: {error.detail}") from error

    def _prune(self) -> None:
        aliased = {model.digest for model in self._registry.aliased()}
        prune(self._home, aliased | self._models.digests())


def _pin_new_models(store: Store) -> None:
    """A stored job may lack a model, since a release can give its analysis another round."""
    for job_id, spec in store.jobs.unfinished().items():
        models = pinned_models(analysis_named(spec.task).rounds, spec.model, store.registry)
        if models.keys() - spec.other_models.keys():
            store.jobs.pin(job_id, models | spec.other_models)
