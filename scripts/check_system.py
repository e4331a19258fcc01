"""Refuses a Python or a system that the pinned dependencies have no wheels for.

It runs before anything is installed, on whatever Python 3 there is.
"""

import platform
import sys

OLDEST, NEWEST = (3, 11), (3, 14)


def complaint():
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        return (
            f"Antilogy needs Python 3.11 to 3.14, and this is {platform.python_version()}. "
            "Name another: make PYTHON=python3.12"
        )
    system, machine = platform.system(), platform.machine()
    if system == "Linux" and machine in ("x86_64", "aarch64"):
        library, version = platform.libc_ver()
        is_supported = library == "glibc" and _numbers(version) >= (2, 28)
    else:
        is_mac = (system, machine) == ("Darwin", "arm64")
        is_supported = is_mac and _numbers(platform.mac_ver()[0]) >= (14,)
    if is_supported:
        return None
    return (
        "Antilogy needs Linux with glibc 2.28 or later on x86-64 or Arm, or macOS 14 or later on "
        f"Apple silicon. This is {platform.platform()}. Use `docker compose up`, or WSL on Windows."
    )


def _numbers(version):
    return tuple(map(int, version.split(".")[:2]))


if __name__ == "__main__":
    sys.exit(complaint())
