"""Small PDFs, with each piece of text at a chosen place."""

import io

from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    BooleanObject,
    DecodedStreamObject,
    DictionaryObject,
    NameObject,
    RectangleObject,
    TextStringObject,
)

PICTURE = "0 0 9 9 re f"
SCAN = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"


def at(x, y, text, size=11, bold=False):
    return f"BT /{'B' if bold else 'F'} {size} Tf {x} {y} Td ({text}) Tj ET\n"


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


BOLD = DictionaryObject(HELVETICA | named(BaseFont=NameObject("/Helvetica-Bold")))


def field(x, y, kind, **entries):
    """A form's field with no drawing of its own, which a viewer must make from its value."""
    box = RectangleObject([x, y, x + (300 if kind == "Tx" else 10), y + 14])
    look = TextStringObject("/F 11 Tf 0 g")
    kinds = {"Subtype": NameObject("/Widget"), "FT": NameObject(f"/{kind}")}
    return named(T=TextStringObject(f"{x}-{y}"), Rect=box, DA=look, **kinds, **entries)


def pdf(*drawings, password=None, font=HELVETICA, form=None, fields=()):
    """A page for each drawing. `/Form Do` draws `form`."""
    writer = PdfWriter()
    for drawing in drawings:
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Resources")] = resources = named(Font=named(F=font, B=BOLD))
        page.replace_contents(stream(drawing))
        if form:
            included = stream(form)
            included.update(named(Subtype=NameObject("/Form"), BBox=page.mediabox))
            resources.update(named(XObject=named(Form=writer._add_object(included))))
    if fields:
        added = ArrayObject(writer.add_annotation(0, each).indirect_reference for each in fields)
        fonts = named(Font=named(F=font))
        listed = named(Fields=added, DR=fonts, NeedAppearances=BooleanObject(True))
        writer.root_object.update(named(AcroForm=listed))
    if password is not None:
        writer.encrypt(password, "owner", algorithm="RC4-128")
    saved = io.BytesIO()
    writer.write(saved)
    return saved.getvalue()
