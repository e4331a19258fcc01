import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from antilogy.core.errors import InvalidInputError, TooLargeError
from antilogy.formats.documents import document_paths, read_document

PICTURE = None


def saved(save):
    stream = io.BytesIO()
    save(stream)
    return stream.getvalue()


def named(**entries):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


def pdf(*texts, password=None):
    writer = PdfWriter()
    font = named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in texts:
        page = writer.add_blank_page(200, 200)
        page[NameObject("/Resources")] = named(Font=named(F=font))
        drawing = DecodedStreamObject()
        drawing.set_data(f"BT /F 9 Tf ({text}) Tj ET".encode() if text else b"0 0 9 9 re f")
        page.replace_contents(drawing.flate_encode())
    if password is not None:
        writer.encrypt(password, "owner", algorithm="RC4-128")
    return saved(writer.write)


def word(*markup):
    document = docx.Document()
    for content in markup:
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w')}>{content}</w:p>"))
    return document


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.fixture
def read(tmp_path):
    def read(name, data, limit=10**7):
        (tmp_path / "upload").write_bytes(data)
        return read_document(tmp_path / "upload", limit=limit, name=name)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["a.txt", "a.MD"])
def test_text_comes_back_exactly(read, name, encoding):
    text = "\n # The café’s *plan*\r\n\r\nIt fails.  \r"
    assert read(name, text.encode(encoding)) == text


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


@pytest.mark.parametrize("password", [None, ""])
def test_a_pdf_gives_its_pages_in_order(read, password):
    assert read("a.pdf", pdf(PICTURE, "One.", "Two.", password=password)) == "One.\nTwo."


REFUSED = {
    "a scan": pdf(PICTURE),
    "2 of its 3 pages": pdf("Cover", PICTURE, PICTURE),
    "encrypted": pdf("One.", password="secret"),
    "damaged": b"%PDF-1.7 and no more",
    "no text": saved(word().save),
    "HTML": b"<!DOCTYPE html><p>Sign in",
    "rich text": b"{\\rtf1 text}",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_says_why(read, cause):
    with pytest.raises(InvalidInputError, match=f"mine.pdf.*{cause}"):
        read("mine.pdf", REFUSED[cause])


def test_the_limit_holds_packed_and_unpacked(read):
    for data in (pdf("word " * 10_000), saved(word(run("a")).save)):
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
    assert document_paths(tmp_path / "x.png") == ([tmp_path / "x.png"], [])
    with pytest.raises(InvalidInputError, match="gone"):
        document_paths(tmp_path / "gone")
