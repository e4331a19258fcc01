"""Runs a built model in ONNX Runtime."""

from pathlib import Path

import onnxruntime

from antilogy.core.errors import CheckpointError, SetupError
from antilogy.runtime import cuda
from antilogy.runtime.memory import is_out_of_memory, out_of_memory
from antilogy.runtime.sequences import Arrays

MODEL = "model.onnx"


class OnnxBackend:
    def __init__(self, model: Path, *, device: str, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self.device = device
        self._session = open_session(model, options, device=device)
        self._inputs = [value.name for value in self._session.get_inputs()]
        self._outputs = [value.name for value in self._session.get_outputs()]

    def run(self, inputs: Arrays) -> Arrays:
        """Binding keeps a run's arrays on the card, with one copy each way."""
        binding = self._session.io_binding()
        for name in self._inputs:
            binding.bind_cpu_input(name, inputs[name])
        for name in self._outputs:
            binding.bind_output(name, self.device)
        self._session.run_with_iobinding(binding)
        return dict(zip(self._outputs, binding.copy_outputs_to_cpu(), strict=True))


def open_session(
    model: Path, options: onnxruntime.SessionOptions, *, device: str
) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # In case our caller imported it before we could.
    options.log_severity_level = 3
    try:
        # With its fallback, one error on the card would move the model to the CPU for good.
        session = onnxruntime.InferenceSession(
            model, options, providers=cuda.PROVIDERS[device], enable_fallback=False
        )
    except Exception as error:  # Its errors share no base class.
        if is_out_of_memory(error):
            raise out_of_memory(device) from error
        raise CheckpointError(
            f"ONNX Runtime cannot load {model}: {error} Delete its folder to build it afresh."
        ) from error
    if device == "cuda" and cuda.CUDA not in session.get_providers():
        raise SetupError(f"{model} did not load on the CUDA card. Check its memory in nvidia-smi.")
    return session
