from contextlib import ExitStack, closing

import pytest
import sqlalchemy as sql

from antilogy.store.database import Database


def test_a_write_is_one_transaction_even_after_a_read(store):
    database = store.database
    with database.writing() as connection:
        connection.execute(sql.text("create table marks (mark integer)"))

    def fail():
        with database.writing() as connection:
            connection.execute(sql.text("insert into marks values (1)"))
            raise KeyError

    for _ in range(3):
        with pytest.raises(KeyError):
            fail()
        with database.reading() as connection:
            assert connection.scalar(sql.text("select count(*) from marks")) == 0


@pytest.mark.parametrize(("busy", "kept"), [(False, 2), (True, 6)])
def test_only_a_busy_process_keeps_many_connections(postgres, busy, kept):
    with closing(Database(postgres.new_database(), busy=busy)) as database:
        with ExitStack() as stack:
            for _ in range(6):
                stack.enter_context(database.reading())
        assert database.engine.pool.checkedin() == kept
