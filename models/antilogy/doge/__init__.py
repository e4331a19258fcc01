"""DoGE: how opposed two statements are, given a context."""

import antilogy.runtime  # noqa: F401  # It turns telemetry off.
