"""Word documents, as they read with every tracked change accepted.

Only the body and its styles are opened, so a missing picture or a dangling link does no harm.
Elements are matched by local name, because Strict files differ only in their namespaces.
"""

import posixpath
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from antilogy.formats.documents.document import Document
from antilogy.formats.documents.superscripts import superscript
from antilogy.formats.input_file import InputFile

# `Fallback` repeats a text box for old readers, `pPr` holds tab stops that are not tabs, and `rt`
# is a pronunciation guide.
_LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPr", "rt"})
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HIDING = ("strike", "dstrike", "vanish")
_OFF = ("0", "false", "off")

_Format = dict[str, str]
"""The properties of a run of text, such as {"vertAlign": "superscript"}."""


def read_docx(file: InputFile) -> Document:
    """Paragraphs, those of table cells too, in order and with a blank line between them."""
    with ZipFile(file.path) as archive:
        main = next(iter(_linked_parts(archive, "", "officeDocument")), "word/document.xml")
        root = fromstring(archive.read(main))
        styles = [fromstring(archive.read(name)) for name in _linked_parts(archive, main, "styles")]
    reader = _Reader([style for part in styles for style in part.iterfind("{*}style")])
    paragraphs = "".join(reader.paragraphs(root)).split("\0")
    text = "\n\n".join(paragraph for paragraph in paragraphs if paragraph.strip())
    if root.find(".//{*}altChunk") is None:
        return Document(text=text)
    remedy = "embeds another file, which cannot be read until Word has saved the document again"
    if not text:
        raise file.error(f"it only {remedy}")
    return Document(text=text, warnings=(f"{file.name} {remedy}.",))


def _linked_parts(archive: ZipFile, part: str, kind: str) -> list[str]:
    """The parts of one kind that `part` links to, and that exist. "" is the package itself."""
    folder, name = posixpath.split(part)
    links, present = posixpath.join(folder, "_rels", f"{name}.rels"), archive.namelist()
    targets = (
        posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")
        for link in (fromstring(archive.read(links)) if links in present else ())
        if link.get("Type", "").endswith(f"/{kind}")
    )
    return [target for target in targets if target in present]


class _Reader:
    def __init__(self, styles: list[Element]) -> None:
        self._styles = {_attribute(style, "styleId"): style for style in styles}
        self._formats: dict[str, _Format] = {"": {}}

    def paragraphs(self, element: Element) -> Iterator[str]:
        """Each ends in NUL, which XML cannot hold, unless its end was deleted and it runs on."""
        for tag, child in _children(element):
            if tag == "p":
                style = self._style(_attribute(child.find("{*}pPr/{*}pStyle"), "val"))
                yield from self._pieces(child, style)
                if child.find("{*}pPr/{*}rPr/{*}del") is None:
                    yield "\0"
            yield from self.paragraphs(child)  # A text box follows the paragraph that anchors it.

    def _pieces(self, element: Element, inherited: _Format) -> Iterator[str]:
        for tag, child in _children(element):
            if tag == "t":
                yield child.text or ""
            elif tag in _CHARACTERS:
                yield _CHARACTERS[tag]
            elif tag == "r":
                yield self._run(child, inherited)
            elif tag == "sup":  # An equation's exponent.
                yield superscript("".join(self._pieces(child, inherited)))
            elif tag != "p":
                yield from self._pieces(child, inherited)

    def _run(self, run: Element, inherited: _Format) -> str:
        own = _own_format(run)
        shown_as = inherited | self._style(own.get("rStyle", "")) | own
        if any(shown_as.get(name, "off") not in _OFF for name in _HIDING):
            return ""
        text = "".join(self._pieces(run, inherited))
        return superscript(text) if shown_as.get("vertAlign") == "superscript" else text

    def _style(self, name: str) -> _Format:
        if name not in self._formats:
            self._formats[name] = {}  # A style may be based on itself.
            if (style := self._styles.get(name)) is not None:
                parent = self._style(_attribute(style.find("{*}basedOn"), "val"))
                self._formats[name] = parent | _own_format(style)
        return self._formats[name]


def _own_format(element: Element) -> _Format:
    return {
        _local(setting.tag): _attribute(setting, "val")
        for tag, properties in _children(element)
        if tag == "rPr"
        for setting in properties
    }


def _children(element: Element) -> Iterator[tuple[str, Element]]:
    for child in element:
        tag = _local(child.tag)
        # An empty field of a form shows a prompt, such as "Click here to enter text".
        is_prompt = tag == "sdt" and _is_on(child.find("{*}sdtPr/{*}showingPlcHdr"))
        if tag not in _LEFT_OUT and not is_prompt:
            yield tag, child


def _is_on(setting: Element | None) -> bool:
    return setting is not None and _attribute(setting, "val") not in _OFF


def _attribute(element: Element | None, name: str) -> str:
    attributes = () if element is None else element.items()
    return next((value for key, value in attributes if _local(key) == name), "")


def _local(name: str) -> str:
    return name.rpartition("}")[2]
