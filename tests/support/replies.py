"""Gets sample replies, and compares replies whose numbers may differ by rounding."""

from unittest.mock import ANY

import pytest

from antilogy.client import Client

_TEXTS = ["a", "It is good", "The park is bad because it costs " * 9, "road " * 700]


def close_to(reply, tolerance=0.001):
    if isinstance(reply, dict):  # A job gives no precision, and a comparison may be of two.
        return {k: ANY if k == "precision" else close_to(v, tolerance) for k, v in reply.items()}
    if isinstance(reply, list):
        return [close_to(value, tolerance) for value in reply]
    return pytest.approx(reply, abs=tolerance) if isinstance(reply, float) else reply


def answers(checkpoints, **settings):
    """Of every output of both networks, on short and long texts."""
    with Client(checkpoints=checkpoints, **settings) as client:
        replies = [
            client.embeddings("Build the park", _TEXTS),
            client.embeddings("a", ["a"]),
            client.dichotomy("Build the park", *_TEXTS[1:3]),
            client.argument_structure(propositions=_TEXTS, threshold=0.2),
        ]
        return [reply.model_dump() for reply in replies]
