import html
import quopri

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antilogy.core.errors import InvalidInputError
from antilogy.formats.documents import read_document


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "upload"

    def read(markup, name="a.html"):
        path.write_bytes(markup.encode())
        return read_document(path, limit=10**7, name=name).text

    return read


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        (
            "<h1>No</h1><p>It is\n  <b>un</b>fair &amp; dear.<p>Stop<br>it",
            "No\n\nIt is unfair & dear.\n\nStop\nit",
        ),
        ("<title>Site</title><script>a<b</script><style>p{}</style><!-- x -->Yes", "Yes"),
        ("We <del>do not </del><s>ever </s>agree<span hidden>, no</span>.", "We agree."),
        ("<p style='DISPLAY: none'>No</p><p>Yes", "Yes"),
        ("10<sup>3</sup> by the 1<sup>st</sup>.<sup><a>[2]</a></sup>", "10³ by the 1st.[2]"),
        ("<header>Site</header><nav>Home</nav><p>Yes<footer>Terms</footer>", "Yes"),
        ("<div>Cookies</div><main><header>Title</header>Yes</main>", "Title\n\nYes"),
        ("<main></main><p>Yes", "Yes"),
        ("<ul><li>One<li>Two</ul><table><tr><td>A<td>B</table>", "One\n\nTwo\n\nA\n\nB"),
        ("<pre>One\nTwo</pre>", "One\nTwo"),
        pytest.param("<font>a " * 3000, " ".join("a" * 3000), id="unclosed tags"),
    ],
)
def test_a_page_gives_what_it_shows(read, markup, shown):
    assert read(markup) == shown


def test_a_page_is_known_by_its_content_unless_named_as_text(read):
    page = "<!DOCTYPE html><p>Yes"
    assert (read(page, "download"), read(page, "a.txt")) == ("Yes", page)


def test_a_page_saved_as_one_file(read):
    message = (
        'MIME-Version: 1.0\r\nContent-Type: multipart/related; type="text/html"; boundary=B\r\n\r\n'
        "--B\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n"
        f"{quopri.encodestring('<p>The café.'.encode()).decode()}\r\n"
        "--B\r\nContent-Type: text/html\r\n\r\n<p>An advert\r\n--B--\r\n"
    )
    assert read(message, "a.mhtml") == "The café."


def test_a_page_that_scripts_fill_in_is_refused(read):
    with pytest.raises(InvalidInputError, match="no text"):
        read("<div id=app></div><noscript>Enable JavaScript</noscript>")


@given(st.lists(st.text("ab<>&;\"'é", min_size=1), min_size=1))
def test_escaped_paragraphs_come_back(read, paragraphs):
    assert read("".join(f"<p>{html.escape(each)}" for each in paragraphs)) == "\n\n".join(
        paragraphs
    )
