import html
import quopri

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antilogy.core.errors import InvalidInputError
from antilogy.formats.documents import read_document
from support.outlines import outline


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "upload"

    def read(markup, name="a.html", saved_as="utf-8", **options):
        path.write_bytes(markup.encode(saved_as))
        return read_document(path, limit=10**7, name=name, **options).text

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
        ("<main hidden>Old</main><main>New</main>", "New"),
        ("<div style='display:none'><main>Old</main></div><p>New", "New"),
        ("<body hidden><main>One</main>Menu<div role=main>Two</div>", "One\n\nTwo"),
        ("<body style='display:none'>Yes", "Yes"),
        ("<h2><button aria-controls=a>Why?</button></h2><p id=a hidden>Cost", "Why?\n\nCost"),
        ("<button>Share</button><p role=tabpanel hidden>Tab", "Tab"),
        ("By <math><mfrac><mn>1</mn><mn>3</mn></mfrac><annotation>x</annotation></math>", "By 1/3"),
        ("5 <span style='font-family:Symbol'>m</span>g <img alt=👎><img alt=Logo>", "5 µg 👎"),
        ("<?xml version='1.0'?><title/><p>One<br/>Two<s/> <i hidden=''/>too", "One\nTwo too"),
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


@pytest.mark.parametrize(
    ("head", "options"),
    [
        ("<meta charset=iso-8859-2>", {}),
        ("<meta http-equiv=Content-Type content='text/html; charset=ISO-8859-2'>", {}),
        ("<?xml version='1.0' encoding='iso-8859-2'?>", {}),
        ("<meta charset=utf-8>", {"encoding": "iso-8859-2"}),
    ],
)
def test_a_page_is_read_in_the_charset_that_is_declared_or_stated(read, head, options):
    assert read(f"{head}<p>ś", saved_as="iso-8859-2", **options) == "ś"
    message = f"Content-Type: text/html\n\n{head}<p>ś"
    assert read(message, "a.mht", saved_as="iso-8859-2", **options) == "ś"


@pytest.mark.parametrize(
    ("markup", "statements"),
    [
        (
            "<h1>Cover</h1><h2>Out</h2><p>Not:<ul><li>Sport<ol><li>Skiing</ol></ul><h2>In</h2>Bags.",
            [
                "Cover > Out > Not:",
                "Cover > Out > Not: > Sport",
                "Cover > Out > Not: > Sport > Skiing",
                "Cover > In > Bags.",
            ],
        ),
        (
            "<table><tr><td><td><th>2023<tr><th rowspan=2>North<td>Glass<td>4%<tr><td>Tins<td>9%",
            ["North", "Glass", "North Glass > 2023 > 4%", "Tins", "North Tins > 2023 > 9%"],
        ),
        (
            "<table><tr><th>Fee<td>£10<tr><th>Term<td>A year",
            ["Fee", "Fee > £10", "Term", "Term > A year"],
        ),
        ("<table><tr><td><h1>News</h1><td>One.<tr><td>Two.<td>", ["News > One.", "News > Two."]),
    ],
)
def test_a_page_keeps_its_structure(tmp_path, markup, statements):
    (tmp_path / "a.html").write_text(markup, "utf-8")
    document = read_document(tmp_path / "a.html", limit=10**7)
    assert outline(document.text, document.blocks) == statements


def test_a_page_that_scripts_fill_in_is_refused(read):
    with pytest.raises(InvalidInputError, match="no text"):
        read("<div id=app></div><noscript>Enable JavaScript</noscript>")


@given(st.lists(st.text("ab<>&;\"'é", min_size=1), min_size=1))
def test_escaped_paragraphs_come_back(read, paragraphs):
    assert read("".join(f"<p>{html.escape(each)}" for each in paragraphs)) == "\n\n".join(
        paragraphs
    )
