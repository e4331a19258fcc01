"""Each command from its start to its files, with its peak memory."""

import subprocess

from speed.timing import peak_memory
from speed.wide.inputs import CONTEXT
from support import servers


def features(settings, inputs, timed):
    for name, (command, outputs) in _commands(inputs).items():
        given = [servers.ANTILOGY, *command, *(f"--output={inputs.folder / o}" for o in outputs)]
        options = {"env": servers.environment(**settings), "stderr": subprocess.PIPE}
        with (
            timed(name) as peaks,
            subprocess.Popen(given, stdout=subprocess.DEVNULL, **options) as process,
        ):
            with peak_memory(process) as peak:
                _, errors = process.communicate()
            assert not process.returncode, errors.decode()
            peaks += peak


def _commands(inputs):
    table, context = inputs.table(300), ("--context", CONTEXT)
    sources = [inputs.document(20_000, suffix, n) for n, suffix in enumerate((".docx", ".pdf"))]
    short = [inputs.document(2000, seed=seed) for seed in range(2)]
    return {
        "--help": (["--help"], []),
        "polarization: 300 comments, a workbook and a report": (
            ["polarization", table, *context, "--group-by", "ward"],
            ["camps.xlsx", "camps.html"],
        ),
        "polarization: 200 rows by 500, from and to a workbook": (
            ["polarization", inputs.table(200, ".xlsx", 500), *context],
            ["wide.xlsx"],
        ),
        "themes: 300 comments, a table and a report": (
            ["themes", table, "--group-by", "ward"],
            ["themes.csv", "themes.html"],
        ),
        "counterarguments: 40,000 characters": (
            ["counterarguments", *sources, *context, "--statement", CONTEXT],
            ["counter.csv"],
        ),
        "evidence: a draft of 1,000 characters against 40,000": (
            ["evidence", *sources, "--draft", inputs.document(1000)],
            ["evidence.html"],
        ),
        "contradictions: 4,000 characters": (["contradictions", *short], ["clashes.html"]),
        "structure: 100 comments, as a report": (["structure", inputs.table(100)], ["maps.html"]),
        "structure: 200,000 characters, as a picture": (
            ["structure", inputs.document(200_000)],
            ["map.svg"],
        ),
    }
