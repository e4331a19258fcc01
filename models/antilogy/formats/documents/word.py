"""Word documents, as they read with every tracked change accepted.

Only the body, its notes and its styles are opened, so a missing picture does no harm.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from antilogy.formats.documents.blocks import UNMARKED_LEVEL, BlockKind, TableCell, could_be_title
from antilogy.formats.documents.document import Document, DocumentBuilder
from antilogy.formats.documents.equations import equation_part
from antilogy.formats.documents.notation import superscript
from antilogy.formats.documents.symbol_fonts import UNREADABLE, shown_in
from antilogy.formats.input_file import InputFile
from antilogy.formats.office import attribute, is_on, linked_parts, local_name

# `Fallback` repeats a text box for old readers, `pPr` holds tab stops that are not tabs, and `rt`
# is a pronunciation guide.
_LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPr", "rt"})
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HIDING = ("strike", "dstrike", "vanish")
_HEADING_STYLE = re.compile(r"heading ?([1-9])|title", re.IGNORECASE)

_Format = dict[str, Element]
"""The settings of a paragraph or a run of text by name, such as `vertAlign`."""


def read_docx(file: InputFile) -> Document:
    """Paragraphs, those of table cells too, in order and with a blank line between them."""
    with ZipFile(file.path) as archive:
        main = next(iter(linked_parts(archive, "", "officeDocument").values()), "word/document.xml")
        root = fromstring(archive.read(main))
        styles, footnotes, endnotes = (
            _entries(archive, main, kind) for kind in ("style", "footnote", "endnote")
        )
    reader = _Reader(styles, footnotes + endnotes)
    document = reader.document(root)
    if UNREADABLE in document.text:
        file.warnings.append(
            f"{file.name} has symbols or old equations that cannot be read, which show as "
            f"{UNREADABLE}. Type them as text."
        )
    if root.find(".//{*}altChunk") is not None:
        cause = "embeds another file, which cannot be read until Word has saved the document again"
        if not document.text:
            raise file.error(f"it only {cause}")
        file.warnings.append(f"{file.name} {cause}.")
    return document


def _entries(archive: ZipFile, main: str, kind: str) -> list[Element]:
    parts = map(archive.read, linked_parts(archive, main, f"{kind}s").values())
    return [entry for part in parts for entry in fromstring(part).iterfind(f"{{*}}{kind}")]


class _Reader:
    def __init__(self, styles: list[Element], notes: list[Element]) -> None:
        self._notes = {(local_name(note.tag), attribute(note, "id")): note for note in notes}
        self._cited: list[Element] = []  # The notes that wait for the end of their section.
        self._open_cells = 0
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self._formats: dict[str, _Format] = {"": {}}
        self._builder = DocumentBuilder()
        self._unended = ""  # The text of paragraphs whose ends were deleted.

    def document(self, root: Element) -> Document:
        self._add_all(root)
        self._builder.add(self._unended)
        self._unended = ""
        self._add_notes(len(self._cited))
        return self._builder.document()

    def _add_all(self, element: Element) -> None:
        for tag, child in _children(element):
            if tag == "tbl":
                self._add_table(child)
                continue
            if tag == "p":
                self._add_paragraph(child)
            self._add_all(child)  # A text box follows the paragraph that anchors it.

    def _add_paragraph(self, paragraph: Element) -> None:
        style = attribute(paragraph.find("{*}pPr/{*}pStyle"))
        inherited = self._style(style) | _settings(paragraph, "pPr")
        earlier_notes = len(self._cited)
        self._unended += self._text(paragraph, inherited)
        if paragraph.find("{*}pPr/{*}rPr/{*}del") is None:
            kind, level = self._role(paragraph, style, inherited)
            words, self._unended = self._unended, ""
            if kind == "heading" and not self._open_cells:
                self._add_notes(earlier_notes)
            self._builder.add(words, kind, level)

    def _add_notes(self, count: int) -> None:
        """At a section's end they are under its heading, and cut no list or table."""
        notes, self._cited = self._cited[:count], self._cited[count:]
        for paragraph in (found for note in notes for found in _nearest(note, "p")):
            self._builder.add(self._text(paragraph, {}))

    def _role(self, paragraph: Element, style: str, settings: _Format) -> tuple[BlockKind, int]:
        name = attribute(settings.get("name"), default=style)
        if heading := _HEADING_STYLE.fullmatch(name):
            return "heading", int(heading[1] or 0)
        if (level := _number(settings.get("outlineLvl"), 9)) < 9:
            return "heading", level + 1
        numbering = settings.get("numPr")
        if numbering is not None and attribute(numbering.find("{*}numId")) != "0":
            return "item", _number(numbering.find("{*}ilvl"), 0) + 1
        runs = (run for run in paragraph.iterfind(".//{*}r") if "".join(run.itertext()).strip())
        is_bold = all(is_on(self._format(run, settings).get("b")) for run in runs)
        is_heading = is_bold and could_be_title(self._unended)
        return ("heading", UNMARKED_LEVEL) if is_heading else ("paragraph", 0)

    def _add_table(self, table: Element) -> None:
        rows: list[list[TableCell]] = []
        merging: dict[int, tuple[list[TableCell], int]] = {}  # By column, where a merge began.
        for row in _nearest(table, "tr"):
            column = _number(row.find("{*}trPr/{*}gridBefore"), 0)
            rows.append(cells := [TableCell(range(0), column)])
            for element in _nearest(row, "tc"):
                cell = self._cell(element, is_on(row.find("{*}trPr/{*}tblHeader")))
                merge = element.find("{*}tcPr/{*}vMerge")
                if merge is not None and attribute(merge) != "restart" and column in merging:
                    above, place = merging[column]
                    above[place] = above[place]._replace(height=above[place].height + 1)
                else:
                    merging[column] = cells, len(cells)
                    cells.append(cell)
                column += cell.width
        self._builder.add_table(rows)

    def _cell(self, cell: Element, is_in_header: bool) -> TableCell:
        first = len(self._builder.blocks)
        self._open_cells += 1
        self._add_all(cell)
        self._open_cells -= 1
        return self._builder.cell(
            first, _number(cell.find("{*}tcPr/{*}gridSpan"), 1), 1, is_in_header
        )

    def _text(self, element: Element, settings: _Format) -> str:
        pieces: list[str] = []
        for tag, child in _children(element):
            if piece := self._piece(tag, child, settings):
                follows_figure = pieces and (pieces[-1][-1] + piece[0]).isdecimal()
                # Or 2½ would be 21/2.
                pieces.append(f" {piece}" if tag in ("f", "oMath") and follows_figure else piece)
        return "".join(pieces)

    def _piece(self, tag: str, element: Element, settings: _Format) -> str:
        match tag:
            case "t":
                return shown_in(attribute(settings.get("rFonts"), "ascii"), element.text or "")
            case "sym" | "symEx":  # The second is an emoji.
                code = int(attribute(element, "char", "FFFD"), 16)
                return shown_in(attribute(element, "font"), chr(code))
            case "r":
                return self._run(element, self._format(element, settings))
            case "footnoteReference" | "endnoteReference":
                key = tag.removesuffix("Reference"), attribute(element, "id")
                self._cited += [self._notes.pop(key)] if key in self._notes else []
                return ""
            case "checkBox" | "ddList":
                return _answer(element)
            case "OLEObject":
                return UNREADABLE * attribute(element, "ProgID").startswith("Equation")
            case "p":
                return ""
        if tag in _CHARACTERS:
            return _CHARACTERS[tag]
        equation = equation_part(element, lambda part: self._text(part, settings))
        return self._text(element, settings) if equation is None else equation

    def _run(self, run: Element, settings: _Format) -> str:
        if any(is_on(settings.get(name)) for name in _HIDING):
            return ""
        text = self._text(run, settings)
        return superscript(text) if attribute(settings.get("vertAlign")) == "superscript" else text

    def _format(self, run: Element, inherited: _Format) -> _Format:
        own = _settings(run, "rPr")
        return inherited | self._style(attribute(own.get("rStyle"))) | own

    def _style(self, name: str) -> _Format:
        if name not in self._formats:
            self._formats[name] = {}  # A style may be based on itself.
            if (style := self._styles.get(name)) is not None:
                parent = self._style(attribute(style.find("{*}basedOn")))
                named = {} if (found := style.find("{*}name")) is None else {"name": found}
                self._formats[name] = parent | named | _settings(style, "pPr", "rPr")
        return self._formats[name]


def _answer(field: Element) -> str:
    """That of a form's tick box or drop-down list, which the text does not hold."""
    choices = [attribute(entry) for entry in field.iterfind("{*}listEntry")]
    states = [
        found
        for name in ("checked", "result", "default")
        for found in field.iterfind(f"{{*}}{name}")
    ]
    state = next(iter(states), None)
    if local_name(field.tag) == "checkBox":
        return "☒" if is_on(state) else "☐"
    return "".join(choices[_number(state, 0) :][:1])


def _settings(element: Element, *groups: str) -> _Format:
    found = (setting for group in groups for setting in element.iterfind(f"{{*}}{group}/*"))
    return {local_name(setting.tag): setting for setting in found}


def _number(setting: Element | None, default: int) -> int:
    return int(value) if (value := attribute(setting)).isdecimal() else default


def _nearest(element: Element, name: str) -> Iterator[Element]:
    """Rows and cells may be wrapped in content controls."""
    for tag, child in _children(element):
        yield from [child] if tag == name else _nearest(child, name)


def _children(element: Element) -> Iterator[tuple[str, Element]]:
    for child in element:
        tag = local_name(child.tag)
        # An empty field of a form shows a prompt, such as "Click here to enter text".
        is_prompt = tag == "sdt" and is_on(child.find("{*}sdtPr/{*}showingPlcHdr"))
        if tag not in _LEFT_OUT and not is_prompt:
            yield tag, child
