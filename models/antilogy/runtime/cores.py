"""What kind of CPU this is, and how many threads this process can really keep busy on it."""

import math
import os
import platform
import re
from contextlib import suppress
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")


def usable_cores(cgroup: Path = _CGROUP) -> int:
    """The cores that it may run on, or its container's quota if that is less."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        try:
            quota, period = map(int, " ".join((cgroup / n).read_text() for n in names).split())
        except (OSError, ValueError):  # The other version of cgroups, or "max".
            continue
        if quota > 0:
            return min(cores, math.ceil(quota / period))
    return cores


def cpu_kind() -> str:
    """Tells apart CPUs for which a runtime may choose different kernels."""
    features = None
    with suppress(OSError):
        features = re.search(r"^(flags|Features).*", Path("/proc/cpuinfo").read_text(), re.M)
    return f"{platform.machine()} {features[0] if features else platform.processor()}"
