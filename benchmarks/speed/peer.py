"""infinity-emb on `doge-fast`'s backbone, in the fastest of its settings that keeps its answers."""

import json
import os
import subprocess
from contextlib import contextmanager
from functools import partial
from tempfile import TemporaryDirectory

import httpx
import numpy as np
import psutil
from huggingface_hub import snapshot_download

from antilogy.runtime.cuda import choose_device
from speed.bench import FAST, ONLY_FAST
from speed.callers import crowd
from speed.services import embedded
from speed.timing import interleaved, ratios, seconds, show
from support import servers

_LEAST_COSINE = 0.99
_SETTINGS = {
    "PyTorch, batches of 32": ("original", "--engine torch --dtype float32 --no-bettertransformer"),
    "ONNX, batches of 32": ("fp32", "--engine optimum"),
    "ONNX, batches of 8": ("fp32", "--engine optimum --batch-size 8"),
    "ONNX, batches of 16": ("fp32", "--engine optimum --batch-size 16"),
    "ONNX int8, batches of 32": ("int8", "--engine optimum --onnx-disable-optimize"),
}
_ON_CUDA = {"PyTorch fp16": ("original", "--engine torch --dtype float16 --no-bettertransformer")}


def beside(bench):
    inputs = [bench.some_pairs(bench.pairs) for _ in range(bench.rounds)]
    with fastest(bench) as theirs, embedded(**ONLY_FAST) as http:
        ours = partial(crowd, http, "/dichotomy", clients=64)
        times = interleaved({"the peer": theirs, FAST: ours}, inputs)
    for name, found in times.items():
        show(f"{name}, 64 clients", ratios(list(map(len, inputs)), found), " pairs/s")
    show(f"{FAST} against the peer", ratios(times["the peer"], times[FAST]), "×")


def texts(pair):
    """The three sequences that our answer needs."""
    x, y, context = pair["x"], pair["y"], pair["context"]
    return [f"{x} [SEP] {context}", f"{y} [SEP] {context}", f"{x} [SEP] {y}"]


def ask(http, pairs):
    crowd(http, "/embeddings", [{"input": texts(pair)} for pair in pairs], clients=64)


@contextmanager
def fastest(bench):
    """A function that sends it pairs. In between it is suspended, since it polls when idle."""
    folder, pairs = _exported(bench), bench.some_pairs(min(64, bench.pairs))
    sample = {"input": [text for pair in pairs[:8] for text in texts(pair)]}
    reference, speeds = None, {}
    settings = _SETTINGS | (_ON_CUDA if choose_device(bench.settings.device) == "cuda" else {})
    for name, setting in settings.items():
        with _server(bench, folder, *setting) as http:
            rows = http.post("/embeddings", json=sample).raise_for_status().json()["data"]
            vectors = np.array([row["embedding"] for row in rows])
            reference = vectors if reference is None else reference
            cosine, speed = (
                (vectors * reference).sum(1).mean(),
                len(pairs) / seconds(ask, http, pairs),
            )
        show(f"trying the peer: {name}, cosine {cosine:.3f}", [speed], " pairs/s")
        speeds[name] = speed if cosine >= _LEAST_COSINE else 0
    with _server(bench, folder, *settings[max(speeds, key=speeds.get)]) as http:
        process = psutil.Process(http.process.pid)

        def send(pairs):
            process.resume()
            ask(http, pairs)
            process.suspend()

        try:
            yield send
        finally:
            process.resume()


def _exported(bench):
    backbone, tool = bench.checkpoint(FAST).manifest.backbone, bench.peer / "bin/optimum-cli"
    folder = bench.peer.absolute() / "models" / backbone.source.replace("/", "--")
    if not (folder / "int8").exists():
        wanted = ["*.json", "*.model", "*.txt", "model.safetensors"]
        options = {"revision": backbone.revision, "allow_patterns": wanted}
        snapshot_download(backbone.source, local_dir=folder / "original", **options)
        config = json.loads((path := folder / "original/config.json").read_text())
        # Or it would serve the NLI head, and refuse to embed.
        config["architectures"] = [config["architectures"][0].partition("For")[0] + "Model"]
        path.write_text(json.dumps(config))
        for command in (
            "export onnx --model original --task feature-extraction --library transformers fp32",
            "onnxruntime quantize --onnx_model fp32 --avx2 --per_channel --output int8",
        ):
            with (folder / "log.txt").open("w") as log:
                output = {"stdout": log, "stderr": log}
                subprocess.run(
                    [tool.absolute(), *command.split()], cwd=folder, check=True, **output
                )
    return folder


@contextmanager
def _server(bench, folder, model, flags):
    port = servers.free_port()
    # It finds a local ONNX file only in its working directory.
    command = [bench.peer.absolute() / "bin/infinity_emb", "v2", "--model-id", ".", *flags.split()]
    command += ["--served-model-name", "peer", "--pooling-method", "mean"]
    command += ["--host", "127.0.0.1", "--port", port]
    command += [
        "--device",
        choose_device(bench.settings.device),
        "--no-model-warmup",
        "--log-level",
        "warning",
    ]
    with TemporaryDirectory() as scratch:
        own = {"DO_NOT_TRACK": "1", "HF_HUB_OFFLINE": "1", "INFINITY_HOME": scratch}
        own["HF_HUB_CACHE"] = str(folder / "cache")  # Where it keeps an optimised graph.
        with (
            (folder / "log.txt").open("w") as log,
            servers.running(
                *command, cwd=folder / model, env=os.environ | own, stdout=log, stderr=log
            ) as process,
            httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600) as http,
        ):
            servers.wait_until(lambda: http.get("/health").is_success, process=process)
            http.process = process
            yield http
