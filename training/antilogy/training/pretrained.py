"""Loads an encoder or a parent checkpoint to start from, and decides which weights will learn."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import torch
import transformers
from huggingface_hub import hf_hub_download
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file
from torch import nn
from transformers import (
    MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING,
    MODEL_MAPPING,
    AutoConfig,
    AutoModel,
    AutoTokenizer,
)

from antilogy.core.errors import DataError, SetupError
from antilogy.runtime import backbone, checkpoint
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.encoder import Network
from antilogy.training.recipe import Adapter

_NLI_LABELS = ("entailment", "contradiction", "neutral")
_LAYER = re.compile(r"\.(\d+)\.")
_PEFT_NAMES = {
    ".base_layer.": ".",
    ".lora_A.default.weight": f".weight{checkpoint.DOWN}",
    ".lora_B.default.weight": f".weight{checkpoint.UP}",
}


@dataclass(frozen=True)
class Pretrained:
    source: str
    revision: str | None
    encoder: transformers.PreTrainedModel
    tokenizer_json: str
    mask_id: int
    max_tokens: int
    nli_head: dict[str, torch.Tensor] | None
    """Weights for a `Classifier`, where the backbone was trained on NLI."""
    files: Collection[str] | None = None
    """Those that it has, where that is known without asking the hub."""

    def file(self, name: str) -> Path | None:
        may_exist = self.files is None or name in self.files
        return _find(self.source, self.revision, name) if may_exist else None


def load_pretrained(source: str, revision: str | None) -> Pretrained:
    _silence_transformers()
    try:
        if Path(source).is_dir():
            return _load(str(Path(source).resolve()), None)
        # The hub's cache names each snapshot after its commit.
        commit = Path(hf_hub_download(source, "config.json", revision=revision)).parent.name
        return _load(source, commit)
    except Exception as error:  # The hub's client lets through those of its HTTP library too.
        reason = str(error).strip().partition("\n")[0]
        raise SetupError(
            f"Could not load the backbone {source}: {reason} "
            "Check its name and the network, or name a local folder."
        ) from error


def _load(source: str, revision: str | None) -> Pretrained:
    config = AutoConfig.from_pretrained(source, revision=revision)
    encoder, head = _encoder_and_head(source, config, revision=revision)
    tokenizer = AutoTokenizer.from_pretrained(source, revision=revision)
    path = _find(source, revision, backbone.TOKENIZER)
    return Pretrained(
        source=source,
        revision=revision,
        encoder=encoder,
        tokenizer_json=path.read_bytes().decode() if path else tokenizer.backend_tokenizer.to_str(),
        mask_id=tokenizer.mask_token_id or tokenizer.unk_token_id,
        max_tokens=_positions(encoder),
        nli_head=head,
    )


def _encoder_and_head(
    source: Any, config: transformers.PreTrainedConfig, **options: Any
) -> tuple[transformers.PreTrainedModel, dict[str, torch.Tensor] | None]:
    options |= {"config": config, "dtype": torch.float32}
    labels = {label.lower(): index for index, label in (config.id2label or {}).items()}
    has_head = set(labels) == set(_NLI_LABELS)
    # The Auto classes cannot load weights that are handed to them.
    classes: Any = MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING if has_head else MODEL_MAPPING
    whole = classes[type(config)].from_pretrained(source, **options)
    if not has_head:
        return whole, None
    return whole.base_model, _nli_head(whole, [int(labels[name]) for name in _NLI_LABELS])


def _silence_transformers() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()


def _find(source: str, revision: str | None, name: str) -> Path | None:
    try:
        return backbone.locate(source, revision, name)
    except OSError:
        return None


def _positions(encoder: transformers.PreTrainedModel) -> int:
    """RoBERTa and its kin number their positions from just past the padding id."""
    table = getattr(getattr(encoder, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return int(encoder.config.max_position_embeddings) - (0 if padding is None else padding + 1)


def _nli_head(whole: nn.Module, order: list[int]) -> dict[str, torch.Tensor] | None:
    hidden, output = [module for module in whole.modules() if isinstance(module, nn.Linear)][-2:]
    if hidden.in_features != hidden.out_features or hidden.bias is None:
        return None
    weights = {"hidden.weight": hidden.weight, "hidden.bias": hidden.bias}
    return weights | {"output.weight": output.weight[order], "output.bias": output.bias[order]}


def adapt(encoder: nn.Module, adapter: Adapter, *, dropout: bool) -> None:
    """Add LoRA to every linear layer above the frozen ones, or at rank 0 leave those to learn."""

    def learns(name: str) -> bool:
        layer = _LAYER.search(f".{name}")
        return (int(layer[1]) if layer else 0) >= adapter.frozen_layers

    for module in encoder.modules():
        if isinstance(module, nn.Dropout) and not dropout:
            module.p = 0
    if adapter.rank == 0:
        for name, weight in encoder.named_parameters():
            weight.requires_grad = learns(name)
        return
    linear = [name for name, module in encoder.named_modules() if isinstance(module, nn.Linear)]
    targets = [name for name in linear if learns(name)]
    if not targets:
        raise DataError("adapter.frozen_layers leaves no layer to learn. Lower it.")
    alpha = adapter.rank * adapter.scale  # peft only divides it by the rank, so any number will do.
    config = LoraConfig(r=adapter.rank, lora_alpha=cast(int, alpha), target_modules=targets)
    inject_adapter_in_model(config, encoder)


def backbone_of(parent: Checkpoint) -> Pretrained:
    """From the files that serving needs too, so that retraining asks the hub for nothing more."""
    _silence_transformers()
    base = parent.manifest.backbone
    fields = json.loads((parent.folder / checkpoint.ENCODER_CONFIG).read_bytes())
    config = AutoConfig.for_model(**fields)
    if base.files:
        weights = load_file(backbone.fetch(base, backbone.WEIGHTS))
        encoder, head = _encoder_and_head(None, config, state_dict=weights)
    else:  # A full fine-tune holds all that it needs, so its backbone may be long gone.
        encoder, head = AutoModel.from_config(config, dtype=torch.float32), None
    tokenizer_json = parent.tokenizer_file().read_bytes().decode()
    special = {
        each["content"].lower(): each["id"] for each in json.loads(tokenizer_json)["added_tokens"]
    }
    return Pretrained(
        source=base.source,
        revision=base.revision,
        encoder=encoder,
        tokenizer_json=tokenizer_json,
        mask_id=next((token for name, token in special.items() if "mask" in name), 0),
        max_tokens=_positions(encoder),
        nli_head=head,
        files=base.files,
    )


def inherit(network: Network, parent: Checkpoint) -> None:
    weights = {}
    for name, weight in network.named_parameters():
        for theirs, ours in _PEFT_NAMES.items():
            name = name.replace(theirs, ours)
        weights[name] = weight
    with torch.no_grad():
        for name, stored in load_file(parent.folder / checkpoint.WEIGHTS).items():
            if not name.startswith(checkpoint.UNUSED_WEIGHTS):
                weights[name].copy_(stored)
