"""Scores a table of pairs."""

from pathlib import Path

from antilogy.cli.files.running import job, read_rows, rows_of, suffix_of, write_answers, writing
from antilogy.client import Client
from antilogy.core.errors import InvalidInputError
from antilogy.jobs.kinds import Fields


def score_table(client: Client, table: Path, output: Path | None, options: Fields) -> None:
    if not table.suffix:
        raise InvalidInputError("Give two statements, or the name of a table of pairs.")
    suffix, given = suffix_of(output, ".csv"), read_rows("dichotomy", table, options)
    with (
        writing(output, [table]) as stream,
        job(client, "dichotomy", given.options, rows_of(given)) as result,
    ):
        write_answers(stream, suffix, given, result.rows())
