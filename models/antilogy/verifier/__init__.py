"""A natural language inference (NLI) model: whether one text proves or disproves another."""

import antilogy.runtime  # noqa: F401  # It turns telemetry off.
