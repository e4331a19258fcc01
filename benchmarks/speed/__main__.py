import argparse
import logging
import os
import pkgutil
import platform
from functools import partial
from pathlib import Path

import psutil

from antilogy.core.errors import AntilogyError
from antilogy.core.settings import load_settings
from speed import timing
from speed.bench import Bench

SECTIONS = {
    "pairs": "throughput:pairs",
    "models": "models:speeds",
    "peer": "peer:beside",
    "long-job": "throughput:long_job",
    "memory": "models:memory",
    "documents": "throughput:documents",
    "latency": "latency:direct",
    "cache": "latency:cache",
    "start": "footprint:start_and_memory",
    "length": "footprint:length",
    "rows": "footprint:rows",
    "workers": "fleet:real_workers",
    "simulation": "fleet:simulation",
    "jobs": "overhead:jobs",
    "requests": "overhead:requests",
    "card": "overhead:card",
    "feeding": "overhead:feeding",
    "wide": "wide:every_feature",
}
"""Each is imported when it runs, since some need PyTorch."""


def main():
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description="Measures speed.")
    parser.add_argument("sections", nargs="*", help=f"default: all of {', '.join(SECTIONS)}")
    parser.add_argument("--data", type=Path, default="data", help="the folder of corpora")
    parser.add_argument("--peer", type=Path, default=".venv-peer", help="infinity-emb's venv")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--pairs", type=int, default=128, help="in a round; raise it on a GPU")
    parser.add_argument("--job-seconds", type=float, default=70, help="for long-job")
    parser.add_argument("--cpu-time", action="store_true", help="for ratios on a busy machine")
    options = vars(parser.parse_args())
    if options.pop("cpu_time"):
        timing.clock = partial(timing.cpu_seconds, psutil.Process())
    chosen = options.pop("sections") or list(SECTIONS)
    if unknown := set(chosen) - SECTIONS.keys():
        parser.error(f"there is no section {', '.join(unknown)}")
    logging.disable(logging.INFO)
    os.environ["ANTILOGY_CACHE_BYTES"] = "0"
    print(f"{platform.machine()}, {os.cpu_count()} cores, {psutil.cpu_percent(1):.0f}% busy")
    try:
        bench = Bench(settings=load_settings(), **options)
        for name in chosen:
            print(f"\n{name}", flush=True)
            pkgutil.resolve_name(f"speed.{SECTIONS[name]}")(bench)
    except AntilogyError as error:
        parser.exit(1, f"{error.detail}\n")


main()
