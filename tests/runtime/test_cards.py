"""Real processes claim the cards that a stand-in for nvidia-smi lists."""

import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from antilogy.runtime.cards import own_card

HOLDER = """
import os, pathlib, sys
from antilogy.runtime.cards import own_card
with own_card(pathlib.Path(sys.argv[1]), "auto"):
    print(os.environ["CUDA_VISIBLE_DEVICES"], flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def machine(tmp_path, monkeypatch):
    def equip(script):
        (program := tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")  # So that it is put back afterwards.
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    return equip


def test_workers_spread_over_the_cards_and_a_dead_one_frees_its_own(machine, home):
    machine("echo GPU-a; echo GPU-b")
    with ExitStack() as stack:

        def start():
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            command = [sys.executable, "-c", HOLDER, home]
            return stack.enter_context(subprocess.Popen(command, **pipes))

        workers = [start() for _ in range(4)]
        cards = [each.stdout.readline().strip() for each in workers]
        assert sorted(cards) == ["GPU-a", "GPU-a", "GPU-b", "GPU-b"]
        (dead := workers[cards.index("GPU-b")]).kill()
        dead.wait()
        assert start().stdout.readline().strip() == "GPU-b"


def test_only_the_cards_that_the_operator_chose_are_used(machine, home, monkeypatch):
    machine("echo GPU-a; echo GPU-b; echo GPU-c")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2, 1")
    with own_card(home, "cuda"):
        assert os.environ["CUDA_VISIBLE_DEVICES"] == "2"


@pytest.mark.parametrize(
    ("script", "device"),
    [(None, "auto"), ("exit 9", "auto"), ("echo GPU-a", "cuda"), ("echo GPU-a GPU-b", "cpu")],
)
def test_with_nothing_to_choose_nothing_changes(machine, home, script, device):
    if script:
        machine(script)
    with own_card(home, device):
        assert "CUDA_VISIBLE_DEVICES" not in os.environ
    assert not home.exists()
