"""Sorts a table's statements into camps."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from antilogy.cli.files.running import job, read_rows, rows_of, suffix_of, write_answers, writing
from antilogy.cli.terminal import one_line, show_table
from antilogy.client import Client, JobResult
from antilogy.core.replies import CAMPS, CampSummary, PolarizationReply
from antilogy.core.settings import load_settings
from antilogy.formats.reports import camp_report
from antilogy.formats.tables import cell_text, open_table
from antilogy.jobs.kinds import Fields
from antilogy.jobs.submission import JobInput

_BLANK = "(blank)"
_QUOTE_CHARACTERS = 200


def sort_table(
    client: Client,
    table: Path,
    outputs: Sequence[Path],
    options: Fields,
    *,
    group_by: str | None,
    as_json: bool,
) -> None:
    suffixes = [suffix_of(output, "", ".html") for output in outputs]
    given = read_rows("polarization", table, options)
    groups = _groups(table, options["column"], group_by) if group_by else {}
    with ExitStack() as stack:
        streams = [stack.enter_context(writing(output, [table])) for output in outputs]
        result = stack.enter_context(job(client, "polarization", given.options, rows_of(given)))
        for stream, suffix in zip(streams, suffixes, strict=True):
            if suffix == ".html":
                stream.write(_report(given, result, groups).encode())
            else:
                write_answers(stream, suffix, given, result.rows())
        summary, counts = result.job.summary or {}, _counts(result, groups)
    if as_json:
        model = result.job.model.model_dump()
        print(json.dumps({"model": model, **summary, "groups": counts}, indent=2))
    else:
        _show(CampSummary(**summary), group_by or "", counts)


def _groups(path: Path, column: str | None, group_by: str) -> dict[str, list[int]]:
    limit = load_settings().max_job_body_bytes
    table = open_table(path, limit=limit, expect=[column] if column else [])
    place, groups = table.find(group_by), dict[str, list[int]]()
    for index, cells in enumerate(table.rows()):
        groups.setdefault(cell_text(cells[place]).strip() or _BLANK, []).append(index)
    return groups


def _counts(result: JobResult, groups: dict[str, list[int]]) -> dict[str, dict[str, int]]:
    camps = [row.get("camp") for row in result.rows()] if groups else []
    tallies = {name: Counter(camps[index] for index in members) for name, members in groups.items()}
    return {name: {camp: tally[camp] for camp in CAMPS} for name, tally in tallies.items()}


def _report(given: JobInput, result: JobResult, groups: dict[str, list[int]]) -> str:
    reply = PolarizationReply.model_validate(
        (result.job.summary or {})
        | {"model": result.job.model, "statements": [r for r in result.rows() if "error" not in r]}
    )
    texts = [str(row) for row in rows_of(given)]
    return camp_report(given.options["context"], texts, reply, groups or None)


def _show(summary: CampSummary, group_by: str, counts: dict[str, dict[str, int]]) -> None:
    total = sum(camp.count for camp in summary.camps.values())
    print(f"{total:,} statements. Polarization: {summary.polarization:.2f}, on a scale of 0 to 1.")
    for name, camp in summary.camps.items():
        print(f"\n{name.capitalize()}: {camp.count:,} ({camp.count / total:.0%})")
        for each in camp.representatives:
            print(f"{each.count:>7,}  {one_line(each.text, _QUOTE_CHARACTERS)}")
    if counts:
        print()
        rows = ([one_line(name, 40), *tally.values()] for name, tally in counts.items())
        show_table([group_by, *CAMPS], rows)
