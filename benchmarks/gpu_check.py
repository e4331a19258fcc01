"""Tries the bundled models on a CUDA card: serving, a real worker, and a few training steps.

The backbones' weights are random, in their real shapes, so nothing is downloaded.
"""

import argparse
import json
import random
import shutil
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel

from antilogy.core.errors import AntilogyError
from antilogy.core.settings import Settings
from antilogy.inference.comparison import Measurement, compare_with_cpu, measure_on_cpu
from antilogy.inference.families import FAMILIES
from antilogy.inference.loading import load
from antilogy.runtime.backbone import TOKENIZER, sha256
from antilogy.runtime.checkpoint import BORROWED, ENCODER_CONFIG, MANIFEST, WEIGHTS, Checkpoint
from antilogy.store.store import BUNDLED
from antilogy.training.corpora import catalogue
from antilogy.training.device import release_memory, use_device
from antilogy.training.export import write_manifest
from antilogy.training.retraining.recipes import retraining_recipe
from antilogy.training.run import fit
from antilogy.training.trainee import UNREGISTERED, Dataset
from speed.metered import fleet

SERVING = {
    "cuda": [("onnx", "fp32"), ("onnx", "fp16"), ("torch", "fp32"), ("torch", "fp16")],
    "cpu": [("onnx", "int8"), ("torch", "fp32")],
}
CORPUS = {"doge": "written-groups", "ecase": "written-documents"}
SPECIAL = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]"]
STEPS = 3
PAIRS = {"cuda": (30_000, 5000), "cpu": (200, 100)}
"""Those of the job, and the direct requests."""


def with_random_backbone(source: Path, folder: Path) -> Checkpoint:
    """A copy with the checkpoint's own graph, adapter and heads, which borrows nothing."""
    manifest = Checkpoint.open(shutil.copytree(source, folder)).manifest
    config = AutoConfig.for_model(**json.loads((folder / ENCODER_CONFIG).read_bytes()))
    weights = load_file(folder / WEIGHTS)
    if borrowed := json.loads((folder / BORROWED).read_bytes()):
        torch.manual_seed(0)
        encoder = AutoModel.from_config(config, dtype=torch.float32)
        for name, weight in encoder.named_parameters(prefix="encoder"):
            if name in borrowed:
                weights[name] = weight.detach().half().numpy()
    save_file(weights, folder / WEIGHTS)
    (folder / BORROWED).write_text("{}")
    if TOKENIZER not in manifest.files:
        tokenizer(config.vocab_size).save(str(folder / TOKENIZER))
    files = {name: sha256(folder / name) for name in (*manifest.files, TOKENIZER)}
    backbone = manifest.backbone.model_copy(update={"files": {}})
    write_manifest(manifest.model_copy(update={"files": files, "backbone": backbone}), folder)
    return Checkpoint.open(folder)


def tokenizer(size: int) -> Tokenizer:
    """Whole words, from the written data."""
    made = Tokenizer(models.WordLevel(unk_token="[UNK]"))
    made.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    made.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    groups = catalogue.read(CORPUS["doge"], Path(), "train")
    made.train_from_iterator(
        (statement.text for group in groups for statement in group.statements),
        trainers.WordLevelTrainer(vocab_size=size, special_tokens=SPECIAL, show_progress=False),
    )
    return made


def serve(checkpoint: Checkpoint, settings: Settings, on_cpu: Measurement) -> tuple[bool, str]:
    loaded = load(checkpoint, UNREGISTERED, settings)
    if loaded.precision != settings.precision:
        return False, f"It fell back to {loaded.precision}."
    found = compare_with_cpu(checkpoint, loaded, settings, on_cpu)
    return found.agrees, str(found)


def feed(checkpoint: Checkpoint, settings: Settings) -> tuple[bool, str]:
    """A job and a crowd of direct requests, through the API, Redis and `antilogy worker`."""
    rng, groups = random.Random(0), catalogue.read(CORPUS["doge"], Path(), "train")
    texts = [statement.text for group in groups for statement in group.statements]
    rows, requests = (
        [dict(zip(("context", "x", "y"), rng.sample(texts, 3), strict=True)) for _ in range(count)]
        for count in PAIRS[settings.device]
    )
    own = {"checkpoints": f"doge={checkpoint.folder}", "preload": "doge", "cache_bytes": 0}
    own |= {"database_url": f"sqlite:///{settings.home}/fleet.db", "precision": settings.precision}
    with fleet(home=settings.home, device=settings.device, **own) as service:
        return True, " ".join(service.feeding(rows, requests))


def train(checkpoint: Checkpoint, settings: Settings) -> tuple[bool, str]:
    """As a retraining does. The loop refuses a loss that is not a number."""
    use_device(settings)
    steps = ["optimiser.epochs=1", f"optimiser.most_steps={STEPS}"]
    recipe = retraining_recipe(checkpoint.manifest, steps)
    corpus = CORPUS[recipe.task]
    datasets = [Dataset(corpus, catalogue.read(corpus, Path(), "train"), [], 0.1)]
    output, start = settings.home / "trained", time.monotonic()
    fit(recipe, datasets, [], output, checkpoint, is_retraining=True)
    seconds = time.monotonic() - start
    before, after = (load_file(folder / WEIGHTS) for folder in (checkpoint.folder, output))
    changed = [name for name in after if not np.array_equal(after[name], before[name])]
    is_sound = bool(changed) and all(np.isfinite(after[name]).all() for name in changed)
    return is_sound, (
        f"{STEPS} steps on {settings.device} changed {len(changed)} tensors, "
        f"in {seconds:.0f} s with loading and saving."
    )


def checks(source: Path, device: str, scratch: Path) -> Iterator[tuple[str, bool, str]]:
    checkpoint = with_random_backbone(source, scratch / "random")
    settings = partial(Settings, home=scratch, device=device)
    on_cpu = measure_on_cpu(checkpoint, settings())
    planned = {
        f"{backend} {precision}": partial(
            serve, checkpoint, settings(backend=backend, precision=precision), on_cpu
        )
        for backend, precision in SERVING[device]
    }
    if checkpoint.manifest.task == "doge":
        reduced = settings(precision="fp16" if device == "cuda" else "int8")
        planned["a worker"] = partial(feed, checkpoint, reduced)
    if checkpoint.manifest.recipe:  # The sentence encoder is not trained here.
        planned["training"] = partial(train, checkpoint, settings())
    for name, check in planned.items():
        try:
            yield name, *check()
        except (AntilogyError, RuntimeError) as error:
            yield name, False, str(error)
        release_memory()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="checkpoints; default: the bundled")
    parser.add_argument("--cpu", action="store_true", help="try the same steps without a card")
    options = parser.parse_args()
    if not options.cpu and not torch.cuda.is_available():
        sys.exit("PyTorch finds no CUDA card. Check nvidia-smi, or run this on the CPU with --cpu.")
    failures = 0
    for source in options.folders or [BUNDLED / name for name in FAMILIES]:
        if not (source / MANIFEST).exists():
            sys.exit(f"{source} holds no checkpoint.")
        with TemporaryDirectory() as scratch:
            for name, passed, detail in checks(
                source, "cpu" if options.cpu else "cuda", Path(scratch)
            ):
                print(
                    f"{'ok' if passed else 'FAILED':<7}{source.name}, {name}: {detail}", flush=True
                )
                failures += not passed
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
