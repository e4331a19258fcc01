import os
import platform
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("python", "system", "machine", "release", "phrase"),
    [
        ((3, 11), "Linux", "x86_64", "2.28", None),
        ((3, 14), "Linux", "aarch64", "2.41", None),
        ((3, 12), "Darwin", "arm64", "14.6.1", None),
        ((3, 10), "Linux", "x86_64", "2.36", "PYTHON="),
        ((3, 15), "Linux", "x86_64", "2.36", "PYTHON="),
        ((3, 12), "Linux", "x86_64", "2.17", "docker compose"),
        ((3, 12), "Linux", "x86_64", "", "glibc"),
        ((3, 12), "Darwin", "x86_64", "15.0", "Apple silicon"),
        ((3, 12), "Darwin", "arm64", "13.7", "macOS 14"),
        ((3, 12), "Windows", "AMD64", "", "WSL"),
    ],
)
def test_a_system_without_wheels_is_refused(python, system, machine, release, phrase):
    complaint = runpy.run_path(ROOT / "scripts/check_system.py")["complaint"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "version_info", python)
        patch.setattr(platform, "system", lambda: system)
        patch.setattr(platform, "machine", lambda: machine)
        patch.setattr(platform, "libc_ver", lambda: ("glibc" if release else "", release))
        patch.setattr(platform, "mac_ver", lambda: (release,))
        found = complaint()
    assert phrase in found if phrase else found is None


@pytest.mark.parametrize(
    ("flag", "index"), [("GPU=0", "download.pytorch.org/whl/cpu'"), ("GPU=1", "''")]
)
def test_only_a_card_gets_the_cuda_build_of_torch(flag, index):
    command = ["make", "--dry-run", "--always-make", "test", flag]
    env = {"PATH": os.environ["PATH"]}
    steps = subprocess.check_output(command, cwd=ROOT, env=env, text=True).splitlines()
    torch, rest = (step for step in steps if "install-cpu-torch" in step or "--editable" in step)
    assert (torch.endswith(index), "[dev]" in rest) == (True, True)


def test_the_pins_are_within_the_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pins = dict(line.split("==") for line in (ROOT / "constraints.txt").read_text().split())
    pins = {name.lower().replace("_", "-"): version for name, version in pins.items()}
    for each in map(Requirement, project["dependencies"]):
        assert pins[each.name] in each.specifier
