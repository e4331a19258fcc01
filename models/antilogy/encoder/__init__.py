"""A sentence encoder: what a text is about, whatever its side."""

import antilogy.runtime  # noqa: F401  # It turns telemetry off.
