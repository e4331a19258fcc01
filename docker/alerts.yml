# Prometheus alert rules. Add this file to `rule_files`, and scrape the API as the job `antilogy`.
groups:
  - name: antilogy
    rules:
      - alert: AntilogyDown
        expr: up{job="antilogy"} == 0
        for: 2m
        annotations:
          summary: The API does not answer. Check that it is running, and its memory.

      - alert: AntilogyDatabaseDown
        expr: antilogy_database_up == 0
        for: 1m
        annotations:
          summary: The database is stopped or frozen.

      - alert: AntilogyNoWorkers
        expr: antilogy_workers == 0
        for: 2m
        annotations:
          summary: No worker can answer. Check Redis, and the workers' logs.

      - alert: AntilogyJobsStalled
        # A long document or a later round finishes chunks, and no rows.
        expr: |
          antilogy_queue_depth{queue="chunks"} > 0
          and changes(antilogy_queue_depth{queue="chunks"}[5m]) == 0
          and ignoring (queue) increase(antilogy_job_rows_total[5m]) == 0
        for: 5m
        annotations:
          summary: Jobs are open, and none is moving.

      - alert: AntilogyJobWaiting
        expr: antilogy_oldest_waiting_job_seconds > 900
        annotations:
          summary: A job has not begun after 15 minutes. Add workers.

      - alert: AntilogyModelUnavailable
        expr: antilogy_jobs_waiting_for_models > 0
        for: 15m
        annotations:
          summary: A job's model has not loaded for 15 minutes. The job's `waiting` has the reason.

      - alert: AntilogyJobsFailing
        expr: increase(antilogy_failed_jobs_total[1h]) > 0
        annotations:
          summary: A job has failed. Its `error` has the reason.

      - alert: AntilogyRequestsFailing
        expr: |
          sum(rate(antilogy_requests_total{status=~"5.."}[5m]))
          > 0.05 * sum(rate(antilogy_requests_total[5m]))
        for: 5m
        annotations:
          summary: More than one request in twenty fails.

      - alert: AntilogyDiskFilling
        expr: antilogy_disk_free_bytes < 2e9
        for: 5m
        annotations:
          summary: The disk of {{ $labels.setting }} has under 2 GB left.

      - alert: AntilogyRetrainingFailing
        expr: increase(antilogy_retrainings_total{verdict=~"failed|rejected"}[1d]) > 0
        annotations:
          summary: A retraining ended as {{ $labels.verdict }}. `antilogy schedule list` has the reason.
