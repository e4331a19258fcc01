"""Pages by a key, so that rows which come and go never shift the others."""

from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import Column, Connection, Row, Select

from antilogy.core.records import Page

T = TypeVar("T")


def paged(
    connection: Connection,
    query: Select[Any],
    key: Column[int],
    limit: int,
    cursor: int | None,
    convert: Callable[[Row[Any]], T],
) -> Page[T]:
    """Newest first."""
    query = query if cursor is None else query.where(key < cursor)
    rows = connection.execute(query.order_by(key.desc()).limit(limit + 1)).all()
    following = str(rows[limit - 1]._mapping[key]) if rows[limit:] else None
    return Page(items=[convert(row) for row in rows[:limit]], next_cursor=following)
