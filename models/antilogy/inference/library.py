"""The checkpoints that this installation serves, by name."""

import re
from collections.abc import Mapping
from pathlib import Path

from antilogy.core.errors import InvalidInputError, UnavailableError, UnknownModelError
from antilogy.core.replies import ModelInfo
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.manifest import Method

BUNDLED = Path(__file__).parent.parent / "bundled"

_REFERENCE = re.compile(r"([^@:]*)(?:@champion|:1)?")


class Library:
    """Each name has one version, which is its champion."""

    def __init__(self, extra: Mapping[str, Path]) -> None:
        folders = {"doge": BUNDLED / "doge", "ecase": BUNDLED / "ecase", **extra}
        self._checkpoints = {name: Checkpoint.open(folder) for name, folder in folders.items()}
        self.models = {
            name: ModelInfo(name=name, version=1, digest=checkpoint.manifest.digest)
            for name, checkpoint in self._checkpoints.items()
        }

    def resolve(self, reference: str | None, method: Method) -> ModelInfo:
        """The version that `name`, `name@alias` or `name:version` stands for now."""
        match = _REFERENCE.fullmatch(reference or method)
        fitting = [name for name, each in self._checkpoints.items() if each.manifest.task == method]
        remedy = f"Use one of {', '.join(fitting)}, alone or with @champion or :1."
        if not match or match[1] not in self.models:
            raise UnknownModelError(f"model names no version that is served here. {remedy}")
        if match[1] not in fitting:
            raise InvalidInputError(f"model {match[1]} is for another task. {remedy}")
        return self.models[match[1]]

    def checkpoint(self, info: ModelInfo) -> Checkpoint:
        if self.models.get(info.name) != info:
            raise UnavailableError(
                f"The worker lacks the API's version of {info.name}. "
                "Run both from one release, with the same ANTILOGY_CHECKPOINTS."
            )
        return self._checkpoints[info.name]
