"""Builds and runs images with Docker, or else with buildah, on the host's network."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import psutil
import pytest

from support import servers

ROOT = Path(__file__).parents[2]


def find_engine():
    name = os.environ.get("ENGINE") or ("docker" if _docker_runs() else "buildah")
    if name not in ("docker", "buildah") or not shutil.which(name):
        pytest.fail(f"Cannot build with {name}. Start Docker, or install buildah.")
    return Docker() if name == "docker" else Buildah()


def _docker_runs():
    question = ["docker", "info"]
    return shutil.which("docker") and not subprocess.run(question, capture_output=True).returncode


class Engine:
    def build(self, target):
        image = f"antilogy-{target}"
        options = ["--network", "host", "--file", "docker/Dockerfile", "--target", target]
        if base := os.environ.get("BASE"):
            options += ["--build-arg", f"BASE={base}"]
        subprocess.check_call([*self.builder, *options, "--tag", image, "."], cwd=ROOT)
        return image

    @staticmethod
    def options(environment, volumes):
        variables = [f"--env={name}={value}" for name, value in environment.items()]
        mounts = [f"--volume={outside}:{inside}" for inside, outside in volumes.items()]
        return ["--network=host", *variables, *mounts]


class Docker(Engine):
    builder = ("docker", "build")

    @contextmanager
    def container(self, image, command, environment, volumes, **streams):
        name = f"antilogy-check-{uuid4().hex}"
        run = ["docker", "run", "--init", f"--name={name}", *self.options(environment, volumes)]
        try:
            with servers.running(*run, image, *command, **streams) as process:
                yield process
        finally:
            subprocess.run(["docker", "rm", "--force", name], capture_output=True)


class Buildah(Engine):
    builder = ("buildah", "build", "--layers", "--format", "docker")

    @contextmanager
    def container(self, image, command, environment, volumes, **streams):
        name = subprocess.check_output(
            ["buildah", "from", "--pull-never", image], text=True
        ).strip()
        run = ["buildah", "run", *self.options(environment, volumes), name, "--"]
        try:
            with servers.running(*run, *command, **streams) as process:
                try:
                    yield process
                finally:
                    _kill_children(process)  # buildah does not pass signals on.
        finally:
            subprocess.run(["buildah", "rm", name], capture_output=True)


def _kill_children(process):
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
