"""Checkpoint folders, tokens, batches and backends. Nothing here knows a task.

ONNX Runtime and Hugging Face's libraries report to their makers unless told otherwise, and read
these variables once, on import. So a package that imports one of them imports this one first.
"""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_VERBOSITY", "error")  # Or it logs each retry, in a format of its own.
