"""Joins the two methods to the runtime: makes a checkpoint ready to answer."""

import antilogy.runtime  # noqa: F401  # It turns telemetry off.
