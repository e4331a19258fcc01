"""Finds a backbone's files, in a local folder or on the Hugging Face hub."""

import hashlib
import logging
from contextlib import suppress
from pathlib import Path

from huggingface_hub import (
    constants,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.errors import HfHubHTTPError

from antilogy.core.errors import CheckpointError, SetupError
from antilogy.runtime.manifest import Backbone

log = logging.getLogger(__name__)

WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_folder(source: str) -> bool:
    """Manifests hold local folders as absolute paths, which no hub id is."""
    return Path(source).is_absolute()


def locate(source: str, revision: str | None, name: str) -> Path:
    """Download the file unless it is local or cached. The hub's client writes atomically."""
    if is_folder(source):
        return (Path(source) / name).resolve(strict=True)
    return Path(hf_hub_download(source, name, revision=revision))


def fetch(backbone: Backbone, name: str) -> Path:
    """The file, checked against the hash that it had in training."""
    try:
        _check_hub(backbone, name)
        path = locate(backbone.source, backbone.revision, name)
    except Exception as error:  # The hub's client lets through those of its HTTP library too.
        remedy = (
            "Put the backbone's folder back at that path."
            if is_folder(backbone.source)
            else "Check the network, the proxy and free disk space, and start again. HF_ENDPOINT "
            "names a mirror. For a machine without a network, run `antilogy models pull` "
            "elsewhere and copy Hugging Face's cache (HF_HOME) over."
        )
        raise SetupError(
            f"Could not get {name} of {backbone.source} ({type(error).__name__}). {remedy}"
        ) from error
    if sha256(path) != backbone.files[name]:
        raise CheckpointError(
            f"{path.resolve()} is not the file that this checkpoint was trained on. "
            "Restore it, or delete it if it was downloaded, and start again."
        )
    return path


def _check_hub(backbone: Backbone, name: str) -> None:
    """Fail at once if a download is needed and nothing answers, where the client would retry."""
    source, revision = backbone.source, backbone.revision
    if is_folder(source) or try_to_load_from_cache(source, name, revision=revision):
        return
    with suppress(HfHubHTTPError):  # A hub that is only busy is worth those retries.
        url = hf_hub_url(source, name, revision=revision)
        get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    log.info("Downloading %s of %s. This happens once.", name, source)
