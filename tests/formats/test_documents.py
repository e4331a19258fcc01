import io
import zipfile

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from antilogy.analyses.reading import File, Files
from antilogy.core.errors import InvalidInputError, TooLargeError
from antilogy.formats.documents import document_paths, read_document
from antilogy.text.clauses import proposition_spans
from support.outlines import outline


def saved(save):
    stream = io.BytesIO()
    save(stream)
    return stream.getvalue()


def word(*markup):
    document = docx.Document()
    for content in markup:
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w', 'm')}>{content}</w:p>"))
    return document


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("document") / "upload"

    def read(name, data, limit=10**7):
        path.write_bytes(data)
        return read_document(path, limit=limit, name=name).text

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["a.txt", "a.MD", "a.rst", "README"])
def test_text_comes_back_exactly(read, name, encoding):
    text = "\n # The café’s *plan*\r\n\r\nIt fails.  \r"
    assert read(name, text.encode(encoding)) == text


def test_a_permalink_is_no_part_of_its_heading(read):
    page = '<h2><a href="#fees">Fees</a><a href="#fees">¶</a></h2><p>See <a href="#n">†</a>'
    assert read("a.html", page.encode()) == "Fees\n\nSee †"


@pytest.mark.parametrize("name", ["a.txt", "a.html"])
def test_a_guessed_encoding_is_named(tmp_path, name):
    (path := tmp_path / name).write_bytes("The café’s plan is a good one.".encode("cp1252"))
    assert "was read as cp1252" in read_document(path, limit=100).warnings[0]
    assert not read_document(path, limit=100, encoding="cp1252").warnings
    path.write_text("The café’s plan is a good one.")
    assert not read_document(path, limit=100).warnings


@pytest.mark.parametrize(
    ("charset", "text", "encoding"),
    [
        ("unknown-8bit", "The café’s plan is a good one.", "cp1252"),
        ("iso-8859-8-i", "אני מתנגד", "iso-8859-8"),
        ("ks_c_5601-1987", "똠방각하", "cp949"),
        ("Shift_JIS", "①反対です", "cp932"),
    ],
)
def test_mail_is_read_in_what_its_charset_stands_for(read, charset, text, encoding):
    mail = f"Content-Type: text/plain; charset={charset}\n\n{text}"
    assert read("a.eml", mail.encode(encoding)) == text


def test_word_keeps_tables_in_their_place(read):
    document = word(run("Before."))
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Merged."
    table.cell(1, 0).text, table.cell(1, 1).text = "Left.", "Right."
    document.add_paragraph("After\tall.")
    expected = "Before.\n\nMerged.\n\nLeft.\n\nRight.\n\nAfter\tall."
    assert read("wrong.txt", saved(document.save)) == expected


def test_word_reads_as_with_its_changes_accepted(read):
    document = word(
        f"{run('It is ')}<w:ins>{run('not ')}</w:ins><w:moveFrom>{run('moved')}</w:moveFrom>"
        "<w:del><w:r><w:delText>very</w:delText></w:r></w:del>"
        f"<w:r><w:pict><w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent></w:pict></w:r>"
        f"<w:hyperlink>{run('safe.')}</w:hyperlink>"
    )
    assert read("a.docx", saved(document.save)) == "It is not safe.\n\nBoxed."


@pytest.mark.parametrize("name", ["strict", "null-link", "no-thumbnail"])
def test_word_needs_only_an_intact_body(cases, name):
    document = read_document(cases / f"files/{name}.docx", limit=10**7)
    assert document.text == "The library should stay open. Many pupils have nowhere else to study."
    assert document.page_at(0) is None


def test_word_reads_what_a_reader_sees(cases):
    text = read_document(cases / "files/word-features.docx", limit=10**7).text
    assert [text[start:end] for start, end in proposition_spans(text)] == [
        "Buses run every 1-2 hours,",
        "as the timetable shows.",
        "Pain fell after the drug.¹²",
        "Sleep did not improve in 10³ patients.⁴,⁵",
        "The drug should be funded.",
        "We support the plan.",
    ]


SAVED = {
    "symbols.docx": "The dose was 5 µg, the change was −4%, and p < 0.05.",
    "fraction.docx": "Traffic fell by 1/3.",
    "windows-1252.mhtml": "The café isn’t open, it costs £5.",
    "meta-charset.html": "Zamknięcie ulicy to świetny pomysł, będzie bezpieczniej.",
    "empty-script.xhtml": "First para.\n\nSecond para is lost.",
    "collapsed.html": "Summary\n\nIntro.\n\nThe bypass did not cut traffic.",
}


@pytest.mark.parametrize("name", SAVED)
def test_saved_files_read_as_they_are_shown(cases, name):
    document = read_document(cases / "files" / name, limit=10**6)
    assert (document.text, document.warnings) == (SAVED[name], ())


def math(tag, **parts):
    inner = (f"<m:{name}>{part}</m:{name}>" for name, part in parts.items())
    return f"<m:{tag}>{''.join(inner)}</m:{tag}>"


def typed(text):
    return math("r", t=text)


EMOJI = (
    '<w:r><AlternateContent xmlns="urn:mc"><Choice><symEx font="Segoe UI Emoji" char="1F44E"/>'
    "</Choice><Fallback><w:t>👎</w:t></Fallback></AlternateContent></w:r>"
)
FIELD = "<w:r><w:fldChar><w:ffData>{}</w:ffData></w:fldChar></w:r>"


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        (EMOJI, "👎"),
        ('<w:r><w:sym w:font="Symbol" w:char="00B3"/></w:r>', "≥"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F04C"/></w:r>', "☹"),
        ('<w:r><w:sym w:font="Arial" w:char="2212"/></w:r>', "−"),
        (run("a = \uf0b1 2", '<w:rFonts w:ascii="Symbol"/>'), "α = ± 2"),
        (run("\uf0b7 One"), "• One"),
        (run("2") + f"<m:oMath>{math('f', num=typed('1'), den=typed('2'))}</m:oMath>", "2 1/2"),
        (typed("2") + math("f", num=typed("1"), den=typed("2")), "2 1/2"),
        (math("f", num=typed("a+b"), den=math("rad", deg="", e=typed("n"))), "(a+b)/(√n)"),
        (math("sSup", e=math("d", e=typed("1+r")), sup=typed("n")), "(1+r)^n"),
        (math("sSubSup", e=typed("x"), sub=typed("1"), sup=typed("2")), "x₁²"),
        (math("nary", naryPr='<m:chr m:val="∑"/>', sub=typed("i"), e=typed("x")), "∑_i x"),
        (FIELD.format('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), "☒"),
        (FIELD.format('<w:checkBox><w:default w:val="0"/></w:checkBox>'), "☐"),
        (
            FIELD.format(
                '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Yes"/>'
                '<w:listEntry w:val="No"/></w:ddList>'
            ),
            "No",
        ),
    ],
)
def test_word_keeps_symbols_equations_and_answers(read, markup, shown):
    assert read("a.docx", saved(word(markup).save)) == shown


def test_a_symbol_that_is_not_known_leaves_a_mark(tmp_path):
    word(run("5") + '<w:r><w:sym w:font="Odd" w:char="F041"/></w:r>').save(tmp_path / "a.docx")
    document = read_document(tmp_path / "a.docx", limit=10**7)
    assert document.text == "5\ufffd"
    assert "symbols" in document.warnings[0]


def test_word_keeps_its_structure(tmp_path):
    document = word()
    document.add_heading("Cover", 0)
    document.add_heading("Included", 1)
    document.add_paragraph().add_run("Abroad").bold = True
    document.add_paragraph("Theft", "List Bullet")
    document.add_heading("Rates", 1)
    table = document.add_table(3, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Ward"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Recycled"
    for place, text in enumerate(["2022", "2023", "North", "41%", "48%"], 4):
        table.cell(*divmod(place, 3)).text = text
    document.save(tmp_path / "a.docx")
    read = read_document(tmp_path / "a.docx", limit=10**7)
    assert outline(read.text, read.blocks) == [
        "Cover > Included > Abroad > Theft",
        "Cover > Rates > Ward > North",
        "Cover > Rates > North > Recycled 2022 > 41%",
        "Cover > Rates > North > Recycled 2023 > 48%",
    ]


def cite(kind, number, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:{kind}Reference w:id="{number}"/></w:r>'


def test_notes_follow_the_section_that_cites_them(tmp_path):
    heading = '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>'
    document = word(
        heading + run("Costs"),
        run("It is cheap.") + cite("footnote", 1) + cite("footnote", 2, "<w:vanish/>"),
        run("It is quick.") + cite("footnote", 1) + cite("footnote", 9),
        heading + run("Risks") + cite("endnote", 1),
        run("It is safe."),
    )
    notes = {"footnote": ["Without tax.", "Hidden."], "endnote": ["As of May."]}
    for kind, texts in notes.items():
        entries = "".join(
            f'<w:{kind} w:id="{number}"><w:p><w:r><w:{kind}Ref/></w:r>{run(text)}</w:p></w:{kind}>'
            for number, text in enumerate(texts, 1)
        )
        markup = f"<w:{kind}s {nsdecls('w')}>{entries}</w:{kind}s>".encode()
        part = Part(PackURI(f"/word/{kind}s.xml"), "application/xml", markup)
        document.part.relate_to(part, getattr(RELATIONSHIP_TYPE, f"{kind.upper()}S"))
    document.save(tmp_path / "a.docx")
    read = read_document(tmp_path / "a.docx", limit=10**7)
    assert outline(read.text, read.blocks) == [
        *("Costs > It is cheap.", "Costs > It is quick.", "Costs > Without tax."),
        *("Risks > It is safe.", "Risks > As of May."),
    ]


def test_a_style_hides_text_unless_the_text_overrides_it(read):
    document = word(
        run("Yes") + run(" no", '<w:rStyle w:val="Derived"/>') + run(" no", "<w:dstrike/>"),
        '<w:pPr><w:pStyle w:val="Derived"/></w:pPr>'
        + run("No")
        + run("Shown", '<w:vanish w:val="0"/>'),
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Click here.')}</w:sdt>",
    )
    hidden = document.styles.add_style("Hidden", 1)
    hidden.font.hidden = True
    hidden.base_style = document.styles.add_style("Derived", 1)
    hidden.base_style.base_style = hidden
    assert read("a.docx", saved(document.save)) == "Yes\n\nShown"


def test_a_deleted_paragraph_end_joins_two_paragraphs(read):
    document = word(f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('It is not ')}", run("safe."))
    assert read("a.docx", saved(document.save)) == "It is not safe."


def test_an_embedded_file_is_warned_of(tmp_path):
    document = word(run("Yes."))
    document.element.body.insert(0, parse_xml(f"<w:altChunk {nsdecls('w')}/>"))
    document.save(tmp_path / "a.docx")
    assert "embeds another file" in read_document(tmp_path / "a.docx", limit=10**7).warnings[0]


@given(st.lists(st.tuples(st.text("ab é", min_size=1), st.booleans())))
def test_word_gives_exactly_the_runs_that_are_not_struck(read, runs):
    body = run("x") + "".join(run(text, "<w:strike/>" * struck) for text, struck in runs)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("word/document.xml", f"<w:body {nsdecls('w')}><w:p>{body}</w:p></w:body>")
    shown = "".join(text for text, struck in runs if not struck)
    assert read("a.docx", stream.getvalue()) == f"x{shown}".strip()


REFUSED = {
    "damaged": b"%PDF-1.7 and no more",
    "no text": saved(word().save),
    "HTML": b"<!DOCTYPE html><p>Sign in",
    "plain text": b"Access denied",
    "rich text": b"{\\rtf1 text}",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_says_why(read, cause):
    with pytest.raises(InvalidInputError, match=f"mine.pdf.*{cause}"):
        read("mine.pdf", REFUSED[cause])


def test_an_empty_file_in_a_folder_is_named(tmp_path):
    (path := tmp_path / "a.txt").write_text("\n")
    files = Files([File(path, "a.txt", "a.txt")], limit=10)
    assert (list(files.documents(files.files, None)), files.provenance.skipped) == ([], ["a.txt"])


def test_the_limit_holds_packed_and_unpacked(read):
    data = saved(word(run("a")).save)
    with pytest.raises(TooLargeError, match="unpacks to"):
        read("a", data, limit=len(data))
    with pytest.raises(TooLargeError, match="has 4 bytes"):
        read("a.txt", b"four", limit=3)


def test_a_folder_gives_its_documents_in_order(tmp_path):
    for name in ["b.PDF", "a/z.md", "C.txt", "x.png", ".hidden.txt", ".git/a.txt", "~$a.docx"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    documents = [tmp_path / name for name in ["a/z.md", "b.PDF", "C.txt"]]
    assert document_paths(tmp_path) == (documents, [tmp_path / "x.png"])
    with pytest.raises(InvalidInputError, match="gone"):
        document_paths(tmp_path / "gone")


@pytest.mark.parametrize(
    ("name", "content", "is_document"),
    [
        ("a.rst", "id,text\n1,Trees", True),
        ("LICENSE", "You may copy it, and\nyou may sell it, too.", True),
        ("a.notes", "Plain words.", True),
        ("export", "id,text\n1,Trees", False),
        ("a.ndjson", '{"text": "Trees"}', False),
    ],
)
def test_whatever_is_not_a_table_is_a_document(tmp_path, name, content, is_document):
    (tmp_path / name).write_text(content)
    assert File(tmp_path / name, name).is_document == is_document


def test_the_frames_saved_beside_a_page_are_not_documents(tmp_path):
    names = ["a.html", "a_files/advert.html", "case_files/b.htm"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert document_paths(tmp_path) == ([tmp_path / names[0], tmp_path / names[2]], [])


def test_many_documents_share_one_limit_on_their_text(tmp_path):
    (path := tmp_path / "a.txt").write_text("Six ch")
    files = Files([File(path, "a.txt", "a.txt")] * 2, limit=10, characters_left=10)
    with pytest.raises(TooLargeError, match="over 10 characters"):
        list(files.documents(files.files, None))
