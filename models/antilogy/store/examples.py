"""Users' labels, kept for a model's next retraining."""

import hashlib
import json
import time
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sql
from sqlalchemy import Connection, Row

from antilogy.core.errors import NotFoundError
from antilogy.core.labels import Example, StoredExample, StoredVerdict, subject_of
from antilogy.core.records import Page
from antilogy.core.requests import StatementPair
from antilogy.store.database import Database
from antilogy.store.tables import examples


class Examples:
    """Where `owner` may be None, that means everyone's."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, model: str, owner: str, given: Sequence[Example]) -> list[int]:
        shared = {"model": model, "owner": owner, "created_at": time.time()}
        insert = examples.insert().returning(examples.c.id, sort_by_parameter_order=True)
        with self._database.writing() as connection:
            rows = [shared | {"example": example.model_dump()} for example in given]
            return list(connection.scalars(insert, rows))

    def correct(self, model: str, owner: str, example: Example, *, withdrawn: bool) -> int | None:
        """Set or withdraw the owner's one correction of these texts. What `add` stored stays."""
        key = key_of(model, owner, example)
        with self._database.writing(lock_of(owner)) as connection:
            if not withdrawn:
                return put(connection, key, model, owner, example.model_dump())
            withdraw(connection, key)
            return None

    def verdict(self, model: str, owner: str, pair: StatementPair) -> StoredVerdict:
        """The owner's correction of this pair."""
        rows = self._database.rows(
            examples.select().where(examples.c.key == key_of(model, owner, pair))
        )
        return StoredVerdict(relation=next((row.example["relation"] for row in rows), None))

    def page(
        self, model: str | None, owner: str | None, limit: int, cursor: int | None
    ) -> Page[StoredExample]:
        query = examples.select().where(*_matching(model=model, owner=owner))
        return self._database.page(query, examples.c.id, limit, cursor, _stored)

    def all_for(self, model: str) -> list[Example]:
        """Oldest first."""
        query = examples.select().where(examples.c.model == model).order_by(examples.c.id)
        return [_stored(row).example for row in self._database.rows(query)]

    def delete(self, example_id: int, owner: str | None) -> None:
        with self._database.writing() as connection:
            delete = examples.delete().where(*_matching(id=example_id, owner=owner))
            if not connection.execute(delete).rowcount:
                raise NotFoundError("There is no such example, or it belongs to another key.")


def key_of(model: str, owner: str, example: Example | StatementPair) -> str:
    return hashlib.sha256(json.dumps([owner, model, subject_of(example)]).encode()).hexdigest()


def lock_of(owner: str) -> str:
    """Whoever calls `put` or `withdraw` holds this."""
    return f"corrections of {owner}"


def put(connection: Connection, key: str, model: str, owner: str, example: dict[str, Any]) -> int:
    """A changed label gets a new id, because a retraining believes the latest."""
    earlier = connection.execute(examples.select().where(examples.c.key == key)).first()
    if earlier and earlier.example == example:
        return int(earlier.id)
    withdraw(connection, key)
    fields = {"key": key, "model": model, "owner": owner, "example": example}
    insert = examples.insert().values(**fields, created_at=time.time())
    return int(connection.execute(insert.returning(examples.c.id)).scalar_one())


def withdraw(connection: Connection, key: str) -> None:
    connection.execute(examples.delete().where(examples.c.key == key))


def _matching(**fields: object) -> list[sql.ColumnElement[bool]]:
    return [examples.c[name] == value for name, value in fields.items() if value is not None]


def _stored(row: Row[Any]) -> StoredExample:
    return StoredExample.model_validate(row._asdict())
