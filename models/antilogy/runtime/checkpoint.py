"""Reads a checkpoint folder, and merges its weights with its backbone's."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import safe_open

from antilogy.core.errors import CheckpointError
from antilogy.runtime import backbone
from antilogy.runtime.manifest import FORMAT_VERSION, Manifest
from antilogy.runtime.sequences import Array

MANIFEST = "manifest.json"
CARD = "README.md"
WEIGHTS = "weights.safetensors"
GRAPH = "graph.onnx"
ENCODER_CONFIG = "config.json"
BORROWED = "borrowed.json"
"""For each weight that comes from the backbone, its name there."""
DOWN, UP = ":down", ":up"
"""Suffixes that name the two factors of a weight's low-rank update."""
UNUSED_WEIGHTS = "gist."
"""The prefix of a head that checkpoints of format 2 may hold, and no network has."""


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path) -> "Checkpoint":
        """Read the manifest, and check every file against it."""
        manifest = read_manifest(folder)
        for name, expected in manifest.files.items():
            path = folder / name
            if not path.is_file() or backbone.sha256(path) != expected:
                raise CheckpointError(f"{path} is missing or damaged. Copy the checkpoint again.")
        return cls(folder, manifest)

    def tokenizer_file(self) -> Path:
        if backbone.TOKENIZER in self.manifest.files:
            return self.folder / backbone.TOKENIZER
        return backbone.fetch(self.manifest.backbone, backbone.TOKENIZER)

    def fetch_backbone(self) -> None:
        self.tokenizer_file()
        if json.loads((self.folder / BORROWED).read_bytes()):
            backbone.fetch(self.manifest.backbone, backbone.WEIGHTS)

    def weights(self) -> Iterator[tuple[str, Array]]:
        """Every weight of the network in fp32, one at a time, with the adapter merged in."""
        with safe_open(self.folder / WEIGHTS, "numpy") as file:
            own = {name: file.get_tensor(name).astype(np.float32) for name in file.offset_keys()}
        whole = [(name, own[name]) for name in own if not name.endswith((DOWN, UP))]
        for weights in (whole, self._borrowed()):
            for name, weight in weights:
                if name + UP in own:
                    update = own[name + UP] @ own[name + DOWN]
                    weight = weight + self.manifest.adapter_scale * update
                yield name, weight

    def _borrowed(self) -> Iterator[tuple[str, Array]]:
        names: dict[str, str] = json.loads((self.folder / BORROWED).read_bytes())
        if names:
            path = backbone.fetch(self.manifest.backbone, backbone.WEIGHTS)
            with safe_open(path, "numpy") as file:
                for ours, theirs in names.items():
                    yield ours, file.get_tensor(theirs).astype(np.float32)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        fields = json.loads(path.read_bytes())
        if fields["format_version"] > FORMAT_VERSION:
            raise CheckpointError(f"{folder} was made by a newer release. Upgrade Antilogy.")
        return Manifest.model_validate(fields)
    except OSError as error:
        raise CheckpointError(
            f"Cannot read {path} ({error.strerror}). Name a folder that `antilogy train` wrote."
        ) from error
    except (ValueError, KeyError, TypeError) as error:
        raise CheckpointError(f"{path} is damaged. Copy the checkpoint again.") from error
