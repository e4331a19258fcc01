"""The array functions that both methods' last steps need."""

import numpy as np

from antilogy.runtime.sequences import Array


def softmax(logits: Array) -> Array:
    """Over the last axis."""
    weights = np.exp(logits.astype(np.float64) - logits.max(-1, keepdims=True))
    shares: Array = weights / weights.sum(-1, keepdims=True)
    return shares


def unit(vectors: Array) -> Array:
    """Over the last axis. A zero vector stays zero."""
    scaled: Array = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
    return scaled
