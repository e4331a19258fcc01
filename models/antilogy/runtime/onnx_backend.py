"""Runs a built model in ONNX Runtime."""

import logging
from importlib import metadata
from pathlib import Path

import onnxruntime

from antilogy.core.errors import CheckpointError, SetupError
from antilogy.runtime.sequences import Arrays

log = logging.getLogger(__name__)

_CUDA, _CPU = "CUDAExecutionProvider", "CPUExecutionProvider"


class OnnxBackend:
    def __init__(self, model: Path, *, device: str, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        providers: list[object] = [_CPU]
        if device != "cpu" and _CUDA in onnxruntime.get_available_providers():
            onnxruntime.preload_dlls()
            # TF32 would make an answer depend on its batch by more than we promise.
            providers.insert(0, (_CUDA, {"use_tf32": 0}))
        try:
            self._session = onnxruntime.InferenceSession(model, options, providers=providers)
        except Exception as error:  # Its errors share no base class.
            raise CheckpointError(
                f"ONNX Runtime cannot load {model}: {error} Delete its folder to build it afresh."
            ) from error
        # The runtime falls back to the CPU without a word, so ask what it really chose.
        self.device = "cuda" if _CUDA in self._session.get_providers() else "cpu"
        if self.device == "cpu" and device == "cuda":
            raise SetupError(f"ANTILOGY_DEVICE is cuda, but {_why_no_cuda()}")
        if self.device == "cpu" and device == "auto" and _is_installed("onnxruntime-gpu"):
            log.warning("Using the CPU, because %s", _why_no_cuda())
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._outputs = [each.name for each in self._session.get_outputs()]

    def run(self, inputs: Arrays) -> Arrays:
        outputs = self._session.run(self._outputs, {name: inputs[name] for name in self._inputs})
        return dict(zip(self._outputs, outputs, strict=True))


def _is_installed(distribution: str) -> bool:
    return any(metadata.distributions(name=distribution))


def _why_no_cuda() -> str:
    if not _is_installed("onnxruntime-gpu"):
        return "onnxruntime-gpu is not installed. Install it in place of onnxruntime."
    if _is_installed("onnxruntime"):
        return (
            "onnxruntime and onnxruntime-gpu are both installed, and overwrite each other. "
            "Uninstall both, then install onnxruntime-gpu."
        )
    return "CUDA did not start. Check nvidia-smi, and install onnxruntime-gpu[cuda,cudnn]."
