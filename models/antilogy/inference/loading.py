"""Makes a checkpoint ready to answer, on the backend that the settings choose."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from weakref import WeakValueDictionary

import onnxruntime
from safetensors import SafetensorError

from antilogy.core.errors import (
    CheckpointError,
    InferenceError,
    OutOfMemoryError,
    SetupError,
    needs_extra,
)
from antilogy.core.replies import ModelInfo
from antilogy.core.settings import Settings
from antilogy.inference.families import FAMILIES, Model
from antilogy.runtime import cuda
from antilogy.runtime.backbone import TOKENIZER, sha256
from antilogy.runtime.backend import Backend, Results, finish, run_sequences
from antilogy.runtime.build import built
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.cores import cpu_kind, usable_cores
from antilogy.runtime.cuda import first_card
from antilogy.runtime.manifest import FamilyName, Manifest
from antilogy.runtime.memory import allocating
from antilogy.runtime.onnx_backend import MODEL, OnnxBackend
from antilogy.runtime.precision import Precision, Trial, fault
from antilogy.runtime.sequences import Batching, TokenSequence, together
from antilogy.runtime.tokens import Tokenizer
from antilogy.text.language import Languages

_CPU_TOKENS = 512  # More is no faster.
_HURRIED_TOKENS_A_THREAD, _HURRIED_CARD_TOKENS = 128, 4096
_CARD_OVERHEAD = 2048  # On paper, what a card reads while a batch's kernels are launched.
log = logging.getLogger(__name__)

# A large vocabulary takes as much memory as an encoder, and models often have the same one.
_TOKENIZERS: WeakValueDictionary[str, Tokenizer] = WeakValueDictionary()
_REDUCED: dict[str, Precision] = {"cpu": "int8", "cuda": "fp16"}


@dataclass(frozen=True, eq=False)
class Loaded:
    model: Model
    backend: Backend
    batching: Batching
    precision: Precision
    manifest: Manifest

    @property
    def languages(self) -> Languages:
        alternative = FAMILIES[self.manifest.task].multilingual
        return Languages(self.model.info.name, self.manifest.languages, alternative)

    def run(self, sequences: Iterable[TokenSequence]) -> Results:
        return run_sequences(self.backend, sequences, self.batching)


def batching_for(family: FamilyName, device: str, settings: Settings) -> tuple[Batching, int]:
    """How to batch, and the backend's threads for one batch.

    Statements are too short to split well among threads, so whole batches run side by side, in
    lanes. About half of the threads are lanes, and the rest are ONNX Runtime's pool, which the
    lanes share. A document's window splits well, and often comes alone. A card has two lanes, so
    that one batch is packed and unpacked while another runs.
    """
    threads = settings.threads or usable_cores()
    if device == "cuda":
        budget = settings.token_budget or first_card().token_budget
        lanes = 2 if settings.backend == "onnx" else 1
        return Batching(
            budget, lanes=lanes, overhead=_CARD_OVERHEAD, hurried_budget=_HURRIED_CARD_TOKENS
        ), threads
    has_lanes = FAMILIES[family].reads_short_texts and settings.backend == "onnx"
    lanes = threads // 2 + 1 if has_lanes else 1
    batch_threads = threads - lanes + 1
    budget = settings.token_budget or _CPU_TOKENS
    hurried = settings.token_budget or _HURRIED_TOKENS_A_THREAD * batch_threads
    return Batching(budget, pads=False, lanes=lanes, hurried_budget=hurried), batch_threads


def trial_of(manifest: Manifest, model: Model) -> Trial:
    """The family's sample requests, whose answers show whether the model works."""
    return together(FAMILIES[manifest.task].samples(model))


def load(checkpoint: Checkpoint, info: ModelInfo, settings: Settings) -> Loaded:
    loader = _load_onnx if settings.backend == "onnx" else _load_torch
    loaded = loader(checkpoint, info, settings)
    what = (info.name, settings.backend, loaded.backend.device, loaded.precision)
    log.info("Loaded %s with %s on %s in %s", *what)
    return loaded


def _load_torch(checkpoint: Checkpoint, info: ModelInfo, settings: Settings) -> Loaded:
    if settings.precision == "int8":
        raise SetupError("ANTILOGY_BACKEND=torch has no int8. Unset ANTILOGY_PRECISION.")
    with needs_extra("torch", "ANTILOGY_BACKEND=torch"):
        from antilogy.inference.torch_loading import choose_device, load_torch
    manifest, device = checkpoint.manifest, choose_device(settings.device)
    model = _model(checkpoint, info, checkpoint.tokenizer_file())
    batching, threads = batching_for(manifest.task, device, settings)
    with allocating(device):
        backend, precision = load_torch(
            checkpoint,
            trial_of(manifest, model),
            batching,
            device=device,
            precision=choose_precision(manifest, device, settings.precision),
            threads=threads,
        )
    return Loaded(model, backend, batching, precision, manifest)


def _model(checkpoint: Checkpoint, info: ModelInfo, tokenizer_file: Path) -> Model:
    key = sha256(tokenizer_file)
    tokenizer = _TOKENIZERS.get(key) or Tokenizer(tokenizer_file.read_bytes().decode())
    _TOKENIZERS[key] = tokenizer
    manifest, family = checkpoint.manifest, FAMILIES[checkpoint.manifest.task]
    settings, calibration = family.settings(**manifest.settings), manifest.calibration
    return family.model(info, tokenizer, settings, family.calibration(**calibration))


def _load_onnx(checkpoint: Checkpoint, info: ModelInfo, settings: Settings) -> Loaded:
    """A reduced precision has to hold up on this machine."""
    manifest, device = checkpoint.manifest, cuda.choose_device(settings.device)
    batching, threads = batching_for(manifest.task, device, settings)

    def opened(precision: Precision) -> tuple[Path, Loaded]:
        with allocating("cpu"):
            folder = built(
                checkpoint,
                settings.home,
                precision,
                lambda tokenizer: trial_of(manifest, _model(checkpoint, info, tokenizer)),
                careful=FAMILIES[manifest.task].needs_careful_int8,
            )
        backend = OnnxBackend(folder / MODEL, device=device, threads=threads)
        model = _model(checkpoint, info, folder / TOKENIZER)
        return folder, Loaded(model, backend, batching, precision, manifest)

    def reduced(precision: Precision) -> Loaded | str:
        """The loaded model, or the reason why this precision cannot be used."""
        try:
            folder, loaded = opened(precision)
        except (SetupError, OutOfMemoryError):  # No other precision would fare better.
            raise
        except Exception as error:  # Those of ONNX Runtime share no base class.
            return f"it cannot be built ({error})"
        where = cuda.first_card() if device == "cuda" else cpu_kind()
        machine = f"{onnxruntime.__version__} {where}"
        trial = trial_of(manifest, loaded.model)
        return fault(folder, loaded.backend, batching, trial, machine=machine) or loaded

    if (precision := choose_precision(manifest, device, settings.precision)) != "fp32":
        if isinstance(outcome := reduced(precision), Loaded):
            return outcome
        log.warning("Using fp32 for %s, because in %s %s.", manifest.task, precision, outcome)
    return opened("fp32")[1]


def choose_precision(manifest: Manifest, device: str, wanted: str) -> Precision:
    reduced = _REDUCED[device]
    if wanted not in ("auto", "fp32", reduced):
        raise SetupError(
            f"ANTILOGY_PRECISION is {wanted}, which would be slower than fp32 on {device}. "
            f"Set it to {reduced}, fp32 or auto."
        )
    is_harmless = reduced in manifest.harmless_precisions
    return reduced if wanted == reduced or (wanted == "auto" and is_harmless) else "fp32"


@contextmanager
def loaded_in_fp32(checkpoint: Checkpoint, settings: Settings) -> Iterator[Loaded]:
    """On the CPU. The build is large and is not needed again, so it is deleted."""
    info = ModelInfo(name="the checkpoint", version=0, digest=checkpoint.manifest.digest)
    with TemporaryDirectory() as scratch:
        plain = {"home": Path(scratch), "device": "cpu", "precision": "fp32"}
        yield load(checkpoint, info, settings.model_copy(update=plain))


def try_out(checkpoint: Checkpoint, settings: Settings) -> None:
    """Answer one sample before registering: correct hashes do not prove that a model works."""
    try:
        with loaded_in_fp32(checkpoint, settings) as loaded:
            plan, *_ = FAMILIES[checkpoint.manifest.task].samples(loaded.model)
            finish(plan, loaded.run(plan.sequences))
    except (InferenceError, ValueError, KeyError, SafetensorError) as error:
        raise CheckpointError(f"{checkpoint.folder} cannot answer: {error}") from error


class LoadedModels:
    """One thread may load a version while another answers with those that are loaded."""

    def __init__(self, fetch: Callable[[str], Checkpoint], settings: Settings) -> None:
        self._fetch, self._settings = fetch, settings
        self._loaded: dict[tuple[str, int, str], Loaded] = {}
        self._used: dict[tuple[str, int, str], float] = {}
        self._loading: dict[tuple[str, int, str], threading.Lock] = {}
        self._evicting = threading.Lock()

    def digests(self) -> set[str]:
        return {digest for _, _, digest in self._loaded.copy()}

    def has(self, info: ModelInfo) -> bool:
        return (info.name, info.version, info.digest) in self._loaded

    def get(self, info: ModelInfo, is_abandoned: Callable[[], bool] = lambda: False) -> Loaded:
        """A load that has begun goes on to its end, even if its caller has left."""
        key = (info.name, info.version, info.digest)
        self._used[key] = time.monotonic()
        if found := self._loaded.get(key):
            return found
        lock = self._loading.setdefault(key, threading.Lock())
        while not lock.acquire(timeout=1):
            if is_abandoned():
                raise CancelledError
        try:
            loaded = self._loaded.get(key) or load(self._fetch(info.digest), info, self._settings)
            with self._evicting:
                self._loaded[key] = loaded
                if len(self._loaded) > self._settings.max_loaded_models:
                    others = self._loaded.keys() - {key}
                    del self._loaded[min(others, key=self._used.__getitem__)]
            return loaded
        finally:
            lock.release()
