"""Small PDFs, with each piece of text at a chosen place."""

import io

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

PICTURE = "0 0 9 9 re f"


def at(x, y, text, size=11):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n"


def column(lines, x=60, y=740, size=11, step=14):
    return [at(x, y - row * step, line, size) for row, line in enumerate(lines)]


def named(**entries):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


def stream(drawing):
    made = DecodedStreamObject()
    made.set_data("".join(drawing).encode("cp1252"))
    return made.flate_encode()


HELVETICA = named(
    Type=NameObject("/Font"),
    Subtype=NameObject("/Type1"),
    BaseFont=NameObject("/Helvetica"),
    Encoding=NameObject("/WinAnsiEncoding"),
)


def pdf(*drawings, password=None, font=HELVETICA, form=None):
    """A page for each drawing. `/Form Do` draws `form`."""
    writer = PdfWriter()
    for drawing in drawings:
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Resources")] = resources = named(Font=named(F=font))
        page.replace_contents(stream(drawing))
        if form:
            included = stream(form)
            included.update(named(Subtype=NameObject("/Form"), BBox=page.mediabox))
            resources.update(named(XObject=named(Form=writer._add_object(included))))
    if password is not None:
        writer.encrypt(password, "owner", algorithm="RC4-128")
    saved = io.BytesIO()
    writer.write(saved)
    return saved.getvalue()
