"""ECASE: which propositions of a document support or attack which."""

import antilogy.runtime  # noqa: F401  # It turns telemetry off.
