rule_files: [../../docker/alerts.yml]
tests:
  - name: a busy day, with a long document that finishes chunks and no rows
    interval: 1m
    input_series:
      - {series: 'up{job="antilogy"}', values: 1x20}
      - {series: antilogy_database_up, values: 1x20}
      - {series: antilogy_workers, values: 1x10 0 1x9}
      - {series: 'antilogy_queue_depth{queue="chunks"}', values: 90-2x20}
      - {series: antilogy_job_rows_total, values: 500x20}
      - {series: antilogy_oldest_waiting_job_seconds, values: 30x20}
      - {series: antilogy_jobs_waiting_for_models, values: 1x5 0x15}
      - {series: antilogy_failed_jobs_total, values: 3x20}
      - {series: 'antilogy_requests_total{status="200"}', values: 0+100x20}
      - {series: 'antilogy_requests_total{status="503"}', values: 0+1x20}
      - {series: antilogy_disk_free_bytes, values: 5000000000x20}
      - {series: 'antilogy_retrainings_total{verdict="promoted"}', values: 0x10 1x10}
    promql_expr_test:
      - expr: max_over_time(ALERTS{alertstate="firing"}[20m])
        eval_time: 20m
        exp_samples: []

  - name: every fault
    interval: 1m
    input_series:
      - {series: 'up{job="antilogy"}', values: 0x20}
      - {series: antilogy_database_up, values: 0x20}
      - {series: antilogy_workers, values: 0x20}
      - {series: 'antilogy_queue_depth{queue="chunks"}', values: 7x20}
      - {series: antilogy_job_rows_total, values: 500x20}
      - {series: antilogy_oldest_waiting_job_seconds, values: 0+60x20}
      - {series: antilogy_jobs_waiting_for_models, values: 1x20}
      - {series: antilogy_failed_jobs_total, values: 3x10 4x10}
      - {series: 'antilogy_requests_total{status="200"}', values: 0+100x20}
      - {series: 'antilogy_requests_total{status="503"}', values: 0+10x20}
      - {series: antilogy_disk_free_bytes, values: 1000000000x20}
      - {series: 'antilogy_retrainings_total{verdict="rejected"}', values: 0x10 1x10}
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 20m
        exp_samples: [{value: 10}]
