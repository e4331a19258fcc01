"""Shares a machine's CUDA cards among the processes that run models on it."""

import logging
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock, Timeout

log = logging.getLogger(__name__)

_VISIBLE = "CUDA_VISIBLE_DEVICES"
_LISTING_SECONDS = 30


@contextmanager
def own_card(home: Path, device: str) -> Iterator[None]:
    """Hide all cards from this process but one that the fewest processes with this home hold.

    It must come before the first use of CUDA, which reads the variable once.
    """
    cards = [] if device == "cpu" else _cards()
    if len(cards) < 2:
        yield
        return
    card, lock = _claim(cards, home / "cards")
    os.environ[_VISIBLE] = card
    log.info("Using card %s, one of %d", card, len(cards))
    try:
        yield
    finally:
        lock.release()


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
