import re
import subprocess
from pathlib import Path

from support import servers

ALERTS = Path(__file__).parents[2] / "docker/alerts.yml"


def test_every_metric_that_a_rule_names_is_served(http):
    http.get("/healthz")
    served = set(re.findall(r"^antilogy_\w+", http.get("/metrics").text, re.M))
    assert set(re.findall(r"antilogy_\w+", ALERTS.read_text())) <= served


def test_each_fault_fires_its_rule_and_a_busy_day_fires_none():
    scenarios = Path(__file__).with_name("alert_scenarios.yml")
    subprocess.run([servers.program("promtool"), "test", "rules", scenarios], check=True)
