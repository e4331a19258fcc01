import psycopg

from antilogy.core.requests import StructureRequest
from support import servers


def test_postgres_can_hold_any_accepted_text_with_its_offsets():
    sent = "a\x00b \ud83d 😀 end"
    accepted = StructureRequest(text=sent).text
    with servers.postgres_server() as url, psycopg.connect(url) as connection:
        row = connection.execute("select %s::text, length(%s)", [accepted, accepted]).fetchone()
    assert row == (accepted, len(sent))
