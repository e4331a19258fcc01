"""The database and the checkpoint store: registry, jobs, examples and schedules."""
