import pytest

from antilogy.formats.tables import TableOptions, open_table


@pytest.fixture(scope="session")
def table_of(tmp_path_factory):
    """Opens a table from its text or bytes. Other keywords are `TableOptions`."""
    path = tmp_path_factory.mktemp("tables") / "upload"

    def table_of(content, name="a.csv", expect=(), **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return open_table(
            path, limit=10**8, name=name, expect=expect, options=TableOptions(**options)
        )

    return table_of
