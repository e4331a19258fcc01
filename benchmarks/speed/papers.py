"""The encoders of the two papers, run as their methods describe. Their heads would add little."""

import torch
import transformers
from transformers import AutoModel, AutoTokenizer

from antilogy.ecase.settings import EcaseSettings
from antilogy.ecase.windows import windows

_PER_HEAD = EcaseSettings(layout="per-head")


class Paper:
    def __init__(self, backbone):
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._tokenizer = AutoTokenizer.from_pretrained(backbone)
        self._encoder = AutoModel.from_pretrained(backbone).to(self._device).eval()

    @torch.inference_mode()
    def _encode(self, rows, batch):
        for start in range(0, len(rows), batch):
            inputs = self._tokenizer.pad(
                {"input_ids": rows[start : start + batch]}, return_tensors="pt"
            )
            self._encoder(**inputs.to(self._device)).last_hidden_state[:, 0].cpu()

    def pairs(self, pairs):
        """Each statement with its context, in padded batches of 32."""
        texts = [(pair["context"], pair[side]) for pair in pairs for side in "xy"]
        self._encode(self._tokenizer(texts, truncation=True).input_ids, 32)

    def documents(self, documents):
        """Two windows for each head. They are sorted here, which spares it most of its padding."""
        rows, marker = [], self._tokenizer.cls_token_id
        for propositions in documents:
            tokens = self._tokenizer(propositions, add_special_tokens=False).input_ids
            tokens = [each[: _PER_HEAD.proposition_tokens] for each in tokens]
            for window in windows(list(map(len, tokens)), _PER_HEAD):
                rows.append(
                    [t for each in tokens[window.start : window.end] for t in (marker, *each)]
                )
        self._encode(sorted(rows, key=len), 4)
