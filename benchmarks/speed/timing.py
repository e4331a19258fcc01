"""Times contenders in turn, and reports medians with their range."""

import time
from contextlib import contextmanager, suppress
from statistics import median
from threading import Event, Thread

import psutil

clock = time.perf_counter


def seconds(action, *arguments):
    started = clock()
    action(*arguments)
    return clock() - started


def cpu_seconds(process):
    """Its own, and its descendants'."""
    parent, total = psutil.Process(process.pid), 0
    for member in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(member.cpu_times()[:4])
    return total


def megabytes(process):
    return psutil.Process(process.pid).memory_info().rss / 1e6


@contextmanager
def peak_memory(*processes):
    peaks, done = [0] * len(processes), Event()

    def watch():
        with suppress(psutil.NoSuchProcess):
            while not done.wait(0.05):
                peaks[:] = map(max, peaks, map(megabytes, processes))

    Thread(target=watch, daemon=True).start()
    yield peaks
    done.set()


def interleaved(contenders, inputs):
    """For each contender, its seconds on each input. The order turns, so none is always first."""
    names, found = list(contenders), {name: [] for name in contenders}
    for action in contenders.values():
        action(inputs[0][:2])
    for number, given in enumerate(inputs):
        for name in names[number % len(names) :] + names[: number % len(names)]:
            found[name].append(seconds(contenders[name], given))
    return found


def ratios(above, below):
    return [a / b for a, b in zip(above, below, strict=True)]


def show(name, values, unit=""):
    spread = f"  ({_short(min(values))} to {_short(max(values))})" if len(values) > 1 else ""
    print(f"  {name:<58}{_short(median(values)):>7}{unit}{spread}", flush=True)


def _short(value):
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.3g}"
