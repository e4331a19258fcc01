"""Every feature through every door, on an input of the usual size and on one ten times that."""

from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from speed.services import embedded
from speed.timing import cpu_seconds
from speed.wide import commands, in_python, over_http, page
from speed.wide.inputs import Inputs, read_sentences, tiny_settings
from support import llm

_SCALES = (1, 10)
_NOTICED_SECONDS, _MOST_GROWTH = 0.5, 15


def every_feature(bench):
    sentences = read_sentences(bench.data)
    with TemporaryDirectory() as scratch, llm.stand_in() as reader:
        settings = tiny_settings(Path(scratch), sentences) | reader.settings
        inputs = [Inputs(Path(scratch, str(scale)), sentences, scale) for scale in _SCALES]
        with embedded(**settings) as http:
            table("HTTP", partial(over_http.features, http), inputs)
            with page.browser_tab() as tab:
                table("The page", partial(page.features, http, tab), inputs)
        table("Python", partial(in_python.features, settings), inputs)
        table("The command line", partial(commands.features, settings), inputs)


def table(title, features, inputs):
    """The CPU seconds are those of this process and of all that it started, such as a browser."""
    found, own = defaultdict(list), psutil.Process()

    @contextmanager
    def timed(name):
        """Gives a list, to which the feature may add its peak memory in MB."""
        before, peaks = cpu_seconds(own), []
        yield peaks
        found[name].append((cpu_seconds(own) - before, *peaks))

    for given in inputs:
        features(given, timed)
    print(f"  {title + ', CPU seconds':<58}{'usual':>7}{'10 times':>10}")
    for name, ((small, *_), (large, *peaks)) in found.items():
        notes = [f"{peak:,.0f} MB" for peak in peaks]
        if large > max(_NOTICED_SECONDS, _MOST_GROWTH * small):
            notes.append("grows faster than its input")
        print(f"    {name:<56}{small:>7.2f}{large:>10.2f}  {', '.join(notes)}".rstrip(), flush=True)
