"""Loads an encoder or a parent checkpoint to start from, and decides which weights will learn."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import torch
import transformers
from huggingface_hub import hf_hub_download
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file
from torch import nn
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer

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
    has_files: bool = True

    def file(self, name: str) -> Path | None:
        return _find(self.source, self.revision, name) if self.has_files else None


def load_pretrained(source: str, revision: str | None) -> Pretrained:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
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
    options: dict[str, Any] = {"revision": revision, "dtype": torch.float32}
    labels = {label.lower(): index for index, label in config.id2label.items()}
    if set(labels) == set(_NLI_LABELS):
        whole = AutoModelForSequenceClassification.from_pretrained(source, **options)
        encoder, head = whole.base_model, _nli_head(whole, [labels[name] for name in _NLI_LABELS])
    else:
        encoder, head = AutoModel.from_pretrained(source, **options), None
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
    """A full fine-tune holds all that it needs, so its backbone may be long gone."""
    backbone = parent.manifest.backbone
    if backbone.files:
        return load_pretrained(backbone.source, backbone.revision)
    fields = json.loads((parent.folder / checkpoint.ENCODER_CONFIG).read_bytes())
    tokenizer_json = parent.tokenizer_file().read_bytes().decode()
    special = {
        each["content"].lower(): each["id"] for each in json.loads(tokenizer_json)["added_tokens"]
    }
    return Pretrained(
        source=backbone.source,
        revision=backbone.revision,
        encoder=AutoModel.from_config(AutoConfig.for_model(**fields), dtype=torch.float32),
        tokenizer_json=tokenizer_json,
        mask_id=next((token for name, token in special.items() if "mask" in name), 0),
        max_tokens=parent.manifest.settings["max_tokens"],
        nli_head=None,
        has_files=False,
    )


def inherit(network: Network, parent: Checkpoint) -> None:
    weights = {}
    for name, weight in network.named_parameters():
        for theirs, ours in _PEFT_NAMES.items():
            name = name.replace(theirs, ours)
        weights[name] = weight
    with torch.no_grad():
        for name, stored in load_file(parent.folder / checkpoint.WEIGHTS).items():
            weights[name].copy_(stored)
    if parent.manifest.settings.get("gist"):  # That head is not taught again, and reads these.
        network.encoder.get_input_embeddings().requires_grad_(False)
