"""Text to token ids, for any encoder that has a `tokenizer.json`."""

from collections.abc import Iterable, Sequence

import tokenizers

from antilogy.core.errors import CheckpointError
from antilogy.core.text import for_encoder
from antilogy.runtime.sequences import TokenSequence

Tokens = tuple[int, ...]

_WORTH_A_BATCH = 8  # A batch gives up the interpreter, and then has to wait to get it back.


class Tokenizer:
    """Safe to share between threads: nothing changes after it is made."""

    def __init__(self, definition: str) -> None:
        self._inner = tokenizers.Tokenizer.from_str(definition)
        self._inner.no_truncation()
        self._inner.no_padding()
        self._inner.encode_special_tokens = True
        self._start, self._middle, self._end = self._template()
        added = self._inner.get_added_tokens_decoder()
        self._special = {
            token_id: token.content
            for token_id, token in added.items()
            if token.special and "unk" not in token.content.lower()
        }
        self._special_ids = frozenset(self._special)

    @property
    def pair_overhead(self) -> int:
        return len(self._start) + len(self._middle) + len(self._end)

    def encode(self, text: str) -> Tokens:
        return self._without_special(self._plain(for_encoder(text)))

    def encode_all(self, texts: Iterable[str]) -> list[Tokens]:
        """Each distinct text is read once. If there are many, other threads run meanwhile."""
        listed = list(texts)
        distinct = list(dict.fromkeys(listed))
        if len(distinct) < _WORTH_A_BATCH:
            tokens = map(self.encode, distinct)
        else:
            evened = list(map(for_encoder, distinct))
            batch = self._inner.encode_batch_fast(evened, add_special_tokens=False)
            tokens = map(self._without_special, (tuple(encoding.ids) for encoding in batch))
        return list(map(dict(zip(distinct, tokens, strict=True)).__getitem__, listed))

    def pair(self, first: Tokens, second: Tokens) -> TokenSequence:
        """Two texts in the encoder's own pair layout, with a span over the first."""
        head = self._start + first
        return TokenSequence(
            ids=head + self._middle + second + self._end,
            spans=((0, len(head)),),
            second_text=len(head) + len(self._middle),
        )

    def marked(self, texts: Sequence[Tokens]) -> TokenSequence:
        """Several texts in a row, each behind a CLS token of its own and with its own span."""
        ids: list[int] = []
        spans = []
        for text in texts:
            spans.append((len(ids), len(ids) + 1 + len(text)))
            ids += (self._start[0], *text)
        return TokenSequence(ids=(*ids, self._end[-1]), spans=tuple(spans))

    def _without_special(self, ids: Tokens) -> Tokens:
        if self._special_ids.isdisjoint(ids):
            return ids
        # A unigram vocabulary holds "[SEP]" as an ordinary piece too. Spell it out.
        return tuple(
            piece
            for token in ids
            for piece in (
                self._plain(" ".join(self._special[token])) if token in self._special else [token]
            )
        )

    def _plain(self, text: str) -> Tokens:
        return tuple(self._inner.encode(text, add_special_tokens=False).ids)

    def _template(self) -> tuple[Tokens, Tokens, Tokens]:
        sample = self._inner.encode("a", "a")
        ids = tuple(sample.ids)
        text = [index for index, special in enumerate(sample.special_tokens_mask) if not special]
        half = len(text) // 2
        start, end = ids[: text[0]], ids[text[-1] + 1 :]
        if not start or not end:
            raise CheckpointError(
                "The tokenizer adds no CLS or SEP token. Use a BERT-like encoder."
            )
        return start, ids[text[half - 1] + 1 : text[half]], end
