"""Compares replies whose numbers may differ by rounding."""

import pytest


def close_to(reply, tolerance=0.001):
    if isinstance(reply, dict):
        return {key: close_to(value, tolerance) for key, value in reply.items()}
    if isinstance(reply, list):
        return [close_to(value, tolerance) for value in reply]
    return pytest.approx(reply, abs=tolerance) if isinstance(reply, float) else reply
