"""Lets a run start from a checkpoint's weights, adapter included."""

import json

import torch
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModel

from antilogy.runtime import checkpoint
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.encoder import Network
from antilogy.training.pretrained import Pretrained, load_pretrained

_PEFT_NAMES = {
    ".base_layer.": ".",
    ".lora_A.default.weight": f".weight{checkpoint.DOWN}",
    ".lora_B.default.weight": f".weight{checkpoint.UP}",
}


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
