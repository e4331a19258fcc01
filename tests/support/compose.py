"""The compose files, as Compose itself reads them."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from support import servers

ROOT = Path(__file__).parents[2]


def configuration(*files, dot_env=()):
    """From a copy, so that the developer's own .env is neither read nor replaced."""
    options = [part for name in ("docker-compose.yml", *files) for part in ("-f", name)]
    command = [servers.program("docker-compose"), *options, "config", "--format", "json"]
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(ROOT / "docker-compose.yml", folder)
        shutil.copytree(ROOT / "docker", Path(folder, "docker"))
        Path(folder, ".env").write_text("".join(f"{n}={v}\n" for n, v in dict(dot_env).items()))
        return json.loads(subprocess.check_output(command, cwd=folder))["services"]
