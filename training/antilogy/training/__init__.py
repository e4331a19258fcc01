"""Trains and evaluates checkpoints. Needs the `train` extra."""

import antilogy.runtime  # noqa: F401  # It turns telemetry off.
