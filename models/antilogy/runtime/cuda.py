"""Whether ONNX Runtime can use a CUDA card, and which card that is."""

import ctypes
import json
import re
import subprocess
import sys
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import onnxruntime

from antilogy.runtime.cards import device_for
from antilogy.runtime.memory import is_out_of_memory

CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
# TF32 would make an answer depend on its batch by more than we promise.
_OPTIONS = {"use_tf32": 0}
PROVIDERS = {"cpu": [CPU], "cuda": [(CUDA, _OPTIONS), CPU]}
DRIVER = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"

# A base-sized encoder needs up to 256 KiB a token, so this takes a quarter of the card in a lane.
_BYTES_A_TOKEN = 2**20
_FEWEST_TOKENS, _MOST_TOKENS = 2048, 32768

_PROBE = Path(__file__).with_name("cuda_probe.py")
_PROBE_SECONDS = 120
_LONGEST_REASON = 1500
_COLOURS = re.compile(r"\x1b\[[\d;]*m|\0")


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


def describe_runtime() -> str:
    providers = ", ".join(onnxruntime.get_available_providers())
    return f"Version {onnxruntime.__version__}, with {providers}."


def choose_device(wanted: str) -> str:
    return device_for(wanted, why_not, _is_installed("onnxruntime-gpu"))


@cache
def why_not() -> str | None:
    """What keeps ONNX Runtime from using a card, and how to mend it. None if it can use one."""
    if CUDA not in onnxruntime.get_available_providers():
        if _is_installed("onnxruntime-gpu") and _is_installed("onnxruntime"):
            return (
                "onnxruntime and onnxruntime-gpu are both installed, and overwrite each other. "
                "Uninstall both, then install onnxruntime-gpu."
            )
        return "onnxruntime-gpu is not installed. Install it in place of onnxruntime."
    if (said := _probe()) is not None:
        if is_out_of_memory(said):
            return "the GPU is out of memory. See in nvidia-smi what else is using it."
        return (
            "CUDA did not start. Check the driver with nvidia-smi, and install "
            f"onnxruntime-gpu[cuda,cudnn]. ONNX Runtime said: {said}"
        )
    onnxruntime.preload_dlls()
    return None


def _probe() -> str | None:
    """What the probe wrote, if it failed. On a card that is not supported, only a run fails."""
    command = [sys.executable, "-P", str(_PROBE), json.dumps([CUDA, _OPTIONS])]
    try:
        done = subprocess.run(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=_PROBE_SECONDS
        )
    except subprocess.TimeoutExpired:
        return f"nothing in {_PROBE_SECONDS} seconds."
    if not done.returncode:
        return None
    said = " ".join(_COLOURS.sub("", done.stdout.decode(errors="replace")).split())
    return said[:_LONGEST_REASON] or f"nothing, and it ended with status {done.returncode}."


def _is_installed(distribution: str) -> bool:
    return any(metadata.distributions(name=distribution))
