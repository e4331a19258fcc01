"""Chooses between the CPU and a card, and shares a machine's cards among its processes."""

import logging
import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock, Timeout

from antilogy.core.errors import SetupError

log = logging.getLogger(__name__)

_VISIBLE = "CUDA_VISIBLE_DEVICES"
_LISTING_SECONDS = 30


def device_for(wanted: str, why_not: Callable[[], str | None], expects_card: bool) -> str:
    """`why_not` says what keeps a backend off the card. If it `expects_card`, that is logged."""
    if wanted == "cpu":
        return "cpu"
    if (reason := why_not()) is None:
        return "cuda"
    if wanted == "cuda":
        raise SetupError(f"ANTILOGY_DEVICE is cuda, but {reason}")
    if expects_card:
        log.warning("Using the CPU, because %s", reason)
    return "cpu"


@contextmanager
def own_card(home: Path, device: str) -> Iterator[None]:
    """Hide all cards from this process but one that the fewest processes with this home hold.

    It must come before the first use of CUDA, which reads the variable once.
    """
    cards = [] if device == "cpu" else _cards()
    with ExitStack() as stack:
        if len(cards) > 1:
            card, lock = _claim(cards, home / "cards")
            stack.callback(lock.release)
            os.environ[_VISIBLE] = card
            log.info("Using card %s, one of %d", card, len(cards))
        yield


def _cards() -> list[str]:
    """By UUID, which unlike a number means the same card in every container."""
    if (chosen := os.environ.get(_VISIBLE)) is not None:
        return chosen.replace(",", " ").split()
    command = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    try:
        listed = subprocess.check_output(command, text=True, timeout=_LISTING_SECONDS)
    except (OSError, subprocess.SubprocessError):  # There is no driver, or it is broken.
        return []
    return [word for word in listed.split() if word.startswith("GPU-")]


def _claim(cards: list[str], folder: Path) -> tuple[str, FileLock]:
    """Every card has a first holder before any has a second. A process's death frees its lock."""
    folder.mkdir(parents=True, exist_ok=True)
    places = ((holder, card) for holder in count(1) for card in cards)
    while True:
        holder, card = next(places)
        lock = FileLock(folder / f"{quote(card, safe='')}.{holder}.lock")
        with suppress(Timeout):
            lock.acquire(blocking=False)
            return card, lock
