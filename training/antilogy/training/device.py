"""Makes training obey ANTILOGY_DEVICE and ANTILOGY_THREADS."""

import gc
import os

import torch
from accelerate import Accelerator

from antilogy.core.settings import Settings
from antilogy.runtime.cores import usable_cores
from antilogy.runtime.torch_backend import choose_device


def use_device(settings: Settings) -> None:
    """Call it before any training. Accelerate keeps a process's first choice for good."""
    torch.set_num_threads(settings.threads or min(torch.get_num_threads(), usable_cores()))
    if settings.device != "cpu" and "LOCAL_RANK" in os.environ and torch.cuda.is_available():
        return  # `accelerate launch` gives each process a card, and a probe would touch the first.
    is_avoided = settings.device == "cpu" or torch.cuda.is_available()
    if choose_device(settings.device) == "cpu" and is_avoided:
        Accelerator(cpu=True)


def release_memory() -> None:
    """A trainer that waits for its next run may share its card with a worker."""
    gc.collect()
    torch.cuda.empty_cache()
