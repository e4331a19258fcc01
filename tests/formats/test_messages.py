"""E-mails and transcripts, as tables and as documents."""

from email.message import EmailMessage

import pytest

from antilogy.analyses.reading import File, Files
from antilogy.core.errors import InvalidInputError
from antilogy.formats.documents import read_document
from antilogy.formats.tables import TableOptions, open_table

BODY = "I object to closing Mill Lane. It would stop my deliveries and my customers couldn’t park."


@pytest.fixture
def files_of(tmp_path):
    def files_of(**contents):
        for name, content in contents.items():
            (tmp_path / name).write_bytes(bytes(content))
        return Files([File(tmp_path / name, name.replace("_", ".")) for name in contents], 10**6)

    return files_of


def table_in(files):
    return files.table([], TableOptions())


def statements(table):
    [column] = table.text_columns()
    return [column.text(row) for row in table.rows()]


def mail(text, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <z@example.org>", "What I think of the new plan"
    message.set_content(text, **options)
    return message


def test_an_email_is_one_statement(cases):
    path = cases / "files/reply.eml"
    table = table_in(Files([File(path, "a.eml")], 10**6))
    sender = "Testa Exampleton <t0@example.org>"
    assert list(table.rows()) == [["a.eml", sender, None, "Mill Lane", BODY]]
    assert read_document(path, limit=10**6).text == BODY


@pytest.mark.parametrize(
    ("message", "body"),
    [
        (mail("No."), "No."),
        (mail("Świetny", charset="iso-8859-2", cte="base64"), "Świetny"),
        (mail("A naïve plan, says Søren", charset="iso-8859-1"), "A naïve plan, says Søren"),
        (mail("No.<blockquote>Yes<br>now</blockquote>", subtype="html"), "No.\n\n> Yes\n> now"),
        (mail("<p>Not <b>now</b><p>Ever", subtype="html"), "Not now\n\nEver"),
        (
            mail("It is not \nsafe.\n> You \n> said\n-- \nZoë", params={"format": "flowed"}),
            "It is not safe.\n> You said\n-- \nZoë",
        ),
    ],
)
def test_the_body_is_the_text(files_of, message, body):
    assert statements(table_in(files_of(a_eml=message))) == [body]


def test_several_are_one_table_and_what_was_not_read_is_named(files_of):
    message = mail("See my letter.")
    message.add_attachment(b"%PDF", "application", "pdf", filename="letter.pdf")
    files = files_of(a_eml=message, b_eml=b"Just words.", c_eml=mail("No."), d_pdf=b"%PDF")
    assert statements(table_in(files)) == ["See my letter.", "No."]
    assert files.provenance.skipped == ["d.pdf", "b.eml"]
    assert files.provenance.warnings == [
        "Left out: Only e-mails were read, and not 'd.pdf'.",
        "Left out: Cannot read b.eml: it is not an e-mail; save the message as .eml.",
        "a.eml has attachments, which were not read: 'letter.pdf'.",
    ]


def test_the_text_goes_on_below_a_picture(files_of):
    message = mail("Look at this.")
    message.add_attachment(b"\x89PNG", "image", "png", disposition="inline")
    message.add_attachment("So I object.", disposition="inline")
    files = files_of(a_eml=message)
    assert statements(table_in(files)) == ["Look at this.\n\nSo I object."]
    assert not files.provenance.warnings


def test_an_unknown_charset_asks_for_the_encoding(files_of):
    with pytest.raises(InvalidInputError, match=r"unknown encoding: runic.*--encoding"):
        table_in(files_of(a_eml=b"Content-Type: text/plain; charset=runic\n\nNo."))


def test_a_transcript_gives_turns(cases):
    path = cases / "files/transcript.vtt"
    _, _, third, _ = open_table(path, limit=10**6).rows()
    said = "It is not true that the car park made a profit last year."
    assert third == ["Jo Notreal", "00:00:15.000", said]
    assert read_document(path, limit=10**6).text.split("\n\n")[2] == f"Jo Notreal: {said}"


def subtitles(*cues, pause=0):
    return "\r\n".join(
        f"{n}\r\n00:00:{n * (1 + pause):02},000 --> 00:00:{n * (1 + pause):02},900\r\n{cue}\r\n"
        for n, cue in enumerate(cues, 1)
    )


@pytest.mark.parametrize(
    ("content", "turns"),
    [
        (
            subtitles("Nobody has\r\nshown that", "<i>it is</i> so."),
            [(None, "Nobody has shown that it is so.")],
        ),
        (subtitles("It is", "so.", "No.", pause=3), [(None, "It is so."), (None, "No.")]),
        (
            subtitles("- Is it?\r\n- No, it", "is not."),
            [(None, "Is it?"), (None, "No, it is not.")],
        ),
        (
            subtitles("AL: My view is", "just this: no.", ">> BO: 12"),
            [("AL", "My view is just this: no."), ("BO", "12")],
        ),
        (subtitles("al’s phone: Yes", "bo: No"), [("al’s phone", "Yes"), ("bo", "No")]),
        (subtitles("- Aye.\r\n- Aye.", "- Aye."), [(None, "Aye.")] * 3),
        (subtitles("It is", "It is\r\nnot so"), [(None, "It is not so")]),
        (
            "WEBVTT\n\nab/1-0\n00:01.000 --> 00:02.000 align:left\n<v Lee, Al>R&amp;D is</v>\n\n"
            "NOTE cut\nhere\n\nab/1-1\n00:02.000 --> 00:03.000\n<v Lee, Al>Key: yes</v><v Bo>No",
            [("Lee, Al", "R&D is Key: yes"), ("Bo", "No")],
        ),
    ],
)
@pytest.mark.parametrize("name", ["a.srt", "a.txt"])
def test_cues_are_joined(table_of, name, content, turns):
    assert [(speaker, text) for speaker, _, text in table_of(content, name).rows()] == turns


def test_a_transcript_needs_cues(table_of):
    with pytest.raises(InvalidInputError, match="no subtitles"):
        table_of("Just some words.", "a.vtt")
