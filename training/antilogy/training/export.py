"""Writes a trained network's files: its own weights, and an ONNX graph that holds none."""

import json
import logging
import shutil
import warnings
from pathlib import Path

import numpy as np
import onnx_ir
import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass, NameFixPass
from peft.tuners.lora import Linear as LoraLinear
from pydantic import BaseModel
from safetensors import safe_open
from safetensors.numpy import save

from antilogy.runtime import backbone, checkpoint
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.encoder import Network
from antilogy.runtime.manifest import Backbone, FamilyName, Manifest
from antilogy.runtime.sequences import Array, TokenSequence
from antilogy.training import int8
from antilogy.training.card import model_card
from antilogy.training.pretrained import Pretrained
from antilogy.training.trainee import inputs_for

_OLD_NAMES = {"LayerNorm.gamma": "LayerNorm.weight", "LayerNorm.beta": "LayerNorm.bias"}


def export(
    network: Network, start: Pretrained, folder: Path, *, same_shape: Checkpoint | None = None
) -> tuple[Backbone, dict[str, str]]:
    """Takes the adapter out of the network, which is of no use afterwards.

    Gives the manifest's `backbone` and `files`.
    A graph holds no weights, so that of a checkpoint of the `same_shape` saves tracing one.
    """
    network.cpu().eval()
    int8.switch(network, on=False)
    own = _remove_adapter(network)
    weights = {name: weight.detach().numpy() for name, weight in network.named_parameters()}
    borrowed = _unchanged(weights, start.file(backbone.WEIGHTS))
    own |= {name: weight for name, weight in weights.items() if name not in borrowed}

    halved = {name: weight.astype(np.float16) for name, weight in own.items()}
    (folder / checkpoint.WEIGHTS).write_bytes(save(halved))  # `save_file` would make it private.
    (folder / checkpoint.BORROWED).write_text(json.dumps(borrowed, indent=0))
    network.encoder.config.name_or_path = ""
    network.encoder.config.to_json_file(folder / checkpoint.ENCODER_CONFIG)
    if same_shape:
        shutil.copyfile(same_shape.folder / checkpoint.GRAPH, folder / checkpoint.GRAPH)
    else:
        _write_graph(network, folder / checkpoint.GRAPH)
    names = [checkpoint.WEIGHTS, checkpoint.BORROWED, checkpoint.ENCODER_CONFIG, checkpoint.GRAPH]

    needed = {backbone.WEIGHTS: start.file(backbone.WEIGHTS)} if borrowed else {}
    if borrowed and (tokenizer := start.file(backbone.TOKENIZER)):
        needed[backbone.TOKENIZER] = tokenizer
    else:
        (folder / backbone.TOKENIZER).write_bytes(start.tokenizer_json.encode())
        names.append(backbone.TOKENIZER)
    hashes = {name: backbone.sha256(path) for name, path in needed.items() if path}
    base = Backbone(source=start.source, revision=start.revision, files=hashes)
    return base, {name: backbone.sha256(folder / name) for name in names}


def write_untrained(
    task: FamilyName,
    network: Network,
    settings: BaseModel,
    start: Pretrained,
    folder: Path,
    **described: object,
) -> None:
    """A checkpoint of the backbone as it is, without a recipe, data or a calibration."""
    base, files = export(network, start, folder)
    manifest = Manifest(
        task=task,
        backbone=base,
        files=files,
        adapter_scale=1,
        settings=settings.model_dump(),
        calibration={},
        recipe={},
        data_fingerprint="",
        sources=[],
        metrics={},
    )
    write_manifest(manifest.model_copy(update=described), folder)


def finish(manifest: Manifest, folder: Path) -> None:
    """The manifest goes in last and whole, so a folder that has one is complete."""
    (folder / checkpoint.CARD).write_text(model_card(manifest), encoding="utf-8")
    write_manifest(manifest, folder)


def write_manifest(manifest: Manifest, folder: Path) -> None:
    partial = folder / f"{checkpoint.MANIFEST}.partial"
    partial.write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
    partial.replace(folder / checkpoint.MANIFEST)


def _remove_adapter(network: Network) -> dict[str, Array]:
    factors = {}
    for name, module in list(network.named_modules()):
        if isinstance(module, LoraLinear):
            sides = {checkpoint.DOWN: module.lora_A, checkpoint.UP: module.lora_B}
            for suffix, layers in sides.items():
                factors[f"{name}.weight{suffix}"] = layers.state_dict()["default.weight"].numpy()
            network.set_submodule(name, module.get_base_layer())
    return factors


def _unchanged(weights: dict[str, Array], path: Path | None) -> dict[str, str]:
    """The encoder's weights that the backbone's file holds exactly, with their names there."""
    found: dict[str, str] = {}
    if path is None:
        return found
    with safe_open(path, "numpy") as file:
        for theirs in file.offset_keys():
            if file.get_slice(theirs).get_dtype() not in ("F16", "F32"):
                continue
            name = theirs
            for old, new in _OLD_NAMES.items():
                name = name.replace(old, new)
            # A file saved with a task's head puts the model's type before every name.
            for ours in (f"encoder.{name}", f"encoder.{name.partition('.')[2]}"):
                if ours in weights and np.array_equal(weights[ours], file.get_tensor(theirs)):
                    found[ours] = theirs
    return found


def _write_graph(network: Network, path: Path) -> None:
    # No size may be 1 or equal another, or the exporter would fix it.
    sample = [TokenSequence((5,) * length, ((0, 2), (2, 4), (4, 6))) for length in (9, 7)]
    inputs = inputs_for(network, sample)
    free = torch.export.Dim.DYNAMIC
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network,
            kwargs=inputs,
            output_names=network.outputs,
            dynamic_shapes={name: {0: free, 1: free} for name in inputs},
            dynamo=True,
            optimize=False,  # Optimising would fold weights, and lose the names that we merge by.
            verbose=False,
        )
    assert program, "The dynamo exporter always returns its program."
    ClearMetadataAndDocStringPass()(program.model)  # Stack traces, with this machine's paths.
    NameFixPass()(program.model)  # The exporter may call an inner value "embedding" too.
    for name, weight in network.named_parameters():
        if (value := program.model.graph.initializers.get(name)) is not None:
            value.const_value = onnx_ir.ExternalTensor(
                *(checkpoint.WEIGHTS, 0, 0, onnx_ir.DataType.FLOAT),
                shape=onnx_ir.Shape(weight.shape),
                name=name,
            )
    onnx_ir.save(program.model, path)
