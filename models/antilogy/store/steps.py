"""The latest changes to a result, each with what it replaced, so that they can be undone."""

import base64
import json
import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import sqlalchemy as sql
from sqlalchemy import ColumnElement, Connection

from antilogy.core.errors import ConflictError
from antilogy.core.learning import StepKind
from antilogy.core.records import Fields
from antilogy.store.rows import StoredRow
from antilogy.store.tables import result_steps

_MOST_STEPS, _MOST_FITS = 200, 20

_STEPS = result_steps.c


class Step(NamedTuple):
    kind: StepKind
    session: str = ""
    """Whose it is. A session undoes only its own steps."""
    serial: int | None = None
    """None for a new step. A write that is given a stored one is taking that back."""
    changes: Fields | None = None
    """Under `rows`, `edits` or `learning`, pairs of what was there before and after.

    `learned` holds the labels that a fit replaced.
    """


def log(connection: Connection, key: Fields, step: Step | None, changes: Fields) -> None:
    """In the transaction that makes the changes."""
    if step and step.serial is not None:
        taken = result_steps.delete().where(_own(key), _STEPS.serial == step.serial)
        if not connection.execute(taken).rowcount:
            raise ConflictError("That step has just been undone.")
    elif step and any(changes.values()):
        last = connection.scalar(sql.select(sql.func.max(_STEPS.serial)).where(_own(key))) or 0
        new = step._replace(serial=last + 1, changes=changes)
        connection.execute(result_steps.insert(), key | new._asdict())
        oldest = last + 1 - _MOST_STEPS
        if step.kind == "learn":  # Each may hold a label for every row.
            fits = sql.select(_STEPS.serial).where(_own(key), _STEPS.kind == "learn")
            too_old = connection.scalar(fits.order_by(_STEPS.serial.desc()).offset(_MOST_FITS))
            oldest = max(oldest, too_old or 0)
        if oldest > 0:
            connection.execute(result_steps.delete().where(_own(key), _STEPS.serial <= oldest))


def latest(connection: Connection, key: Fields, session: str) -> Step | None:
    query = sql.select(*(_STEPS[name] for name in Step._fields))
    query = query.where(_own(key), _STEPS.session == session).order_by(_STEPS.serial.desc())
    return next(map(Step._make, connection.execute(query.limit(1))), None)


def of_rows(pairs: Iterable[tuple[StoredRow, StoredRow]]) -> Fields:
    """By number, the person's labels and the audit's, where either has changed."""
    labels = {
        str(old.number): [[row.person, row.audit_label] for row in (old, new)] for old, new in pairs
    }
    return {number: pair for number, pair in labels.items() if pair[0] != pair[1]}


def of_edits(old: Fields, new: Fields) -> Fields:
    return {id: [old.get(id), new.get(id)] for id in old | new if old.get(id) != new.get(id)}


def packed(labels: Mapping[int, Fields | None]) -> str:
    return base64.b64encode(zlib.compress(json.dumps([*labels.items()]).encode(), 1)).decode()


def unpacked(batch: str) -> dict[int, Fields | None]:
    return dict(json.loads(zlib.decompress(base64.b64decode(batch))))


def _own(key: Fields) -> ColumnElement[bool]:
    return sql.and_(*(_STEPS[name] == value for name, value in key.items()))
