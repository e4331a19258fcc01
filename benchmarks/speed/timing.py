"""Times contenders in turn, and reports medians with their range."""

import time
from statistics import median

import psutil


def seconds(action, *arguments):
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def cpu_seconds(process):
    """Its own, and its children's."""
    family = [parent := psutil.Process(process.pid), *parent.children()]
    return sum(sum(each.cpu_times()[:4]) for each in family)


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
