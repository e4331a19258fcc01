"""Checkpoint folders, tokens, batches and backends. Nothing here knows a task."""
