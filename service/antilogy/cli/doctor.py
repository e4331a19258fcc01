"""The command that checks an installation."""

import logging
from typing import Annotated

from typer import Argument, Exit

from antilogy.core.settings import load_settings
from antilogy.formats.terminal import one_line


def doctor(
    models: Annotated[list[str] | None, Argument(help="Default: all but the optional.")] = None,
) -> None:
    """Check the disks, database, Redis, GPU and models, and say what to mend."""
    from antilogy.cli.checks import findings

    logging.getLogger("antilogy").setLevel(logging.ERROR)
    faults = 0
    for finding in findings(load_settings(), models):
        faults += not finding.is_well
        mark = "ok  " if finding.is_well else "MEND"
        print(f"{mark}  {finding.subject}: {one_line(finding.detail)}", flush=True)
    print(f"\n{faults} to mend." if faults else "\nAll is well.")
    raise Exit(1 if faults else 0)
