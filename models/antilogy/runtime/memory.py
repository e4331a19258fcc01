"""Tells a device that is out of memory from a model that is damaged."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from antilogy.core.errors import OutOfMemoryError, Remedy

# ONNX Runtime has no class for it, and passes on the words of its arena, CUDA, cuBLAS or C++.
_WORDS = re.compile(
    r"out of memory|(failed to|can't) allocate memory|alloc_failed|bad_alloc|bad allocation",
    re.IGNORECASE,
)
_CAUSES = {"cpu": "The machine is out of memory.", "cuda": "The GPU is out of memory."}
_ADVICE = {
    "cpu": "Give it more, or lower ANTILOGY_MAX_LOADED_MODELS.",
    "cuda": "See in nvidia-smi what else is using it, or lower ANTILOGY_MAX_LOADED_MODELS.",
}


def is_out_of_memory(error: Exception | str) -> bool:
    return isinstance(error, MemoryError) or bool(_WORDS.search(str(error)))


def out_of_memory(device: str) -> OutOfMemoryError:
    return OutOfMemoryError(_CAUSES[device], Remedy("tell_operator", _ADVICE[device]))


@contextmanager
def allocating(device: str) -> Iterator[None]:
    try:
        yield
    except OutOfMemoryError:
        raise
    except Exception as error:
        if is_out_of_memory(error):
            raise out_of_memory("cpu" if isinstance(error, MemoryError) else device) from error
        raise
