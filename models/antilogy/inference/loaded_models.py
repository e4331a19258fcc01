"""The versions that a worker has in memory."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError

from antilogy.core.replies import ModelInfo
from antilogy.core.settings import Settings
from antilogy.inference.loaded import Loaded
from antilogy.inference.loading import load
from antilogy.runtime.checkpoint import Checkpoint


class LoadedModels:
    """One thread may load a version while another answers with those that are loaded."""

    def __init__(self, fetch: Callable[[str], Checkpoint], settings: Settings) -> None:
        self._fetch, self._settings = fetch, settings
        self._loaded: dict[tuple[str, int, str], Loaded] = {}
        self._used: dict[tuple[str, int, str], float] = {}
        self._loading = threading.Lock()

    def get(self, info: ModelInfo, is_abandoned: Callable[[], bool] = lambda: False) -> Loaded:
        """A load that has begun goes on to its end, even if its caller has left."""
        key = (info.name, info.version, info.digest)
        self._used[key] = time.monotonic()
        if found := self._loaded.get(key):
            return found
        while not self._loading.acquire(timeout=1):
            if is_abandoned():
                raise CancelledError
        try:
            if key not in self._loaded:
                loaded = load(self._fetch(info.digest), info, self._settings)
                if len(self._loaded) >= self._settings.max_loaded_models:
                    del self._loaded[min(self._loaded, key=self._used.__getitem__)]
                self._loaded[key] = loaded
            return self._loaded[key]
        finally:
            self._loading.release()
