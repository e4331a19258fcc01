"""Whether ONNX Runtime can use a CUDA card, and which card that is."""

import ctypes
import logging
import sys
from importlib import metadata
from typing import NamedTuple

import onnxruntime

from antilogy.core.errors import SetupError

log = logging.getLogger(__name__)

CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
# TF32 would make an answer depend on its batch by more than we promise.
PROVIDERS = {"cpu": [CPU], "cuda": [(CUDA, {"use_tf32": 0}), CPU]}
DRIVER = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"

# A base-sized encoder needs up to 256 KiB a token, so this takes a quarter of the card at most.
_BYTES_A_TOKEN = 2**20
_FEWEST_TOKENS, _MOST_TOKENS = 2048, 32768


class Card(NamedTuple):
    name: str
    memory: int

    @property
    def token_budget(self) -> int:
        return min(max(self.memory // _BYTES_A_TOKEN, _FEWEST_TOKENS), _MOST_TOKENS)


def first_card() -> Card:
    """Asks the driver, which honours CUDA_VISIBLE_DEVICES. If that fails, the size is 0."""
    device, name, memory = ctypes.c_int(), ctypes.create_string_buffer(256), ctypes.c_size_t()
    try:
        driver = ctypes.CDLL(DRIVER)
    except OSError:
        return Card("", 0)
    if driver.cuInit(0) == driver.cuDeviceGet(ctypes.byref(device), 0) == 0:
        driver.cuDeviceGetName(name, len(name), device)
        driver.cuDeviceTotalMem_v2(ctypes.byref(memory), device)
    return Card(name.value.decode(errors="replace"), memory.value)


def choose_device(wanted: str) -> str:
    if wanted != "cpu" and _starts():
        return "cuda"
    if wanted == "cuda":
        raise SetupError(f"ANTILOGY_DEVICE is cuda, but {why_not()}")
    if wanted == "auto" and _is_installed("onnxruntime-gpu"):
        log.warning("Using the CPU, because %s", why_not())
    return "cpu"


def why_not() -> str:
    if not _is_installed("onnxruntime-gpu"):
        return "onnxruntime-gpu is not installed. Install it in place of onnxruntime."
    if _is_installed("onnxruntime"):
        return (
            "onnxruntime and onnxruntime-gpu are both installed, and overwrite each other. "
            "Uninstall both, then install onnxruntime-gpu."
        )
    return "CUDA did not start. Check nvidia-smi, and install onnxruntime-gpu[cuda,cudnn]."


def _starts() -> bool:
    """The runtime falls back to the CPU without a word, so see what it does with one operator."""
    if CUDA not in onnxruntime.get_available_providers():
        return False
    from onnx.parser import parse_model

    onnxruntime.preload_dlls()
    model = parse_model(
        '<ir_version: 8, opset_import: ["": 18]> probe (float[1] x) => (float[1] y) {y = Neg(x)}'
    )
    try:
        session = onnxruntime.InferenceSession(
            model.SerializeToString(), providers=PROVIDERS["cuda"], enable_fallback=False
        )
    except Exception:  # Its errors share no base class.
        return False
    return CUDA in session.get_providers()


def _is_installed(distribution: str) -> bool:
    return any(metadata.distributions(name=distribution))
