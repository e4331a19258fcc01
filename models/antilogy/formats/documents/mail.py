"""MIME messages: e-mails, and web pages that were saved as a single file."""

import email.policy
import re
from collections.abc import Iterable
from email.message import EmailMessage, MIMEPart
from typing import NamedTuple

from antilogy.core.text import is_blank, listed, storable
from antilogy.formats.documents.document import Document
from antilogy.formats.documents.web_page import parsed_page, shown_document
from antilogy.formats.input_file import InputFile

MAIL_SUFFIX = ".eml"

# What mail programs really write under these names. None is any charset at all.
_CHARSETS = {
    **dict.fromkeys(("us-ascii", "unknown-8bit", "x-unknown")),
    "iso-8859-1": "cp1252",
    "iso-8859-8-i": "iso-8859-8",
    "gb2312": "gb18030",
    "ks_c_5601-1987": "cp949",
    "shift_jis": "cp932",
    "windows-874": "cp874",
}


class Mail(NamedTuple):
    sender: str
    date: str
    subject: str
    body: Document


def read_mhtml(file: InputFile) -> Document:
    if (page := _message(file).get_body(["html"])) is None:
        raise file.error("it holds no web page")
    return _shown(file, page)


def read_mail(file: InputFile) -> Mail:
    message = _message(file)
    if not any(name in message for name in ("from", "to", "subject", "content-type")):
        raise file.error("it is not an e-mail; save the message as .eml")
    parts = (message.get_body([kind]) for kind in ("plain", "html"))
    bodies = (_shown(file, part) for part in parts if part is not None)
    body = next((body for body in bodies if not is_blank(body.text)), Document(text=""))
    others = list(message.iter_attachments())
    if continued := [_shown(file, part).text for part in others if _continues_body(part)]:
        body = Document(text="\n\n".join(filter(None, [body.text, *continued])))
    if attached := _attachments(others):
        file.warnings.append(
            f"{file.name} has attachments, which were not read: {listed(attached)}."
        )
    sender, subject = (storable(str(message.get(name, ""))) for name in ("from", "subject"))
    sent = getattr(message.get("date"), "datetime", None)
    return Mail(sender, sent.isoformat() if sent else "", subject, body)


def _message(file: InputFile) -> EmailMessage:
    data = file.path.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip()
    return email.message_from_bytes(re.sub(rb"\r(?!\n)", b"\n", data), policy=email.policy.default)


def _continues_body(part: MIMEPart) -> bool:
    """Apple Mail cuts the text in two wherever a picture or a file was put into it."""
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and not (part.is_attachment() or part.get_filename())


def _attachments(parts: Iterable[MIMEPart]) -> list[str]:
    """Without the pictures that stand in the text, such as a signature's logo."""
    return [
        part.get_filename() or part.get_content_type()
        for part in parts
        if part.is_attachment()
        or not (part.get_content_maintype() == "image" or _continues_body(part))
    ]


def _shown(file: InputFile, part: MIMEPart) -> Document:
    data, charset = part.get_payload(decode=True), part.get_content_charset()
    assert isinstance(data, bytes)
    charset = _CHARSETS.get(charset or "", charset)
    if part.get_content_subtype() == "html":
        return shown_document(
            parsed_page(file, data, charset), marks_quotes=file.suffix == MAIL_SUFFIX
        )
    text = file.decoded(data, charset).replace("\r\n", "\n")
    if str(part.get_param("format")).lower() == "flowed":
        text = _unwrapped(text, "" if str(part.get_param("delsp")).lower() == "yes" else " ")
    return Document(text=text.strip())


def _unwrapped(text: str, space: str) -> str:
    """Under RFC 3676 a line that ends in a space goes on in the next, if that is quoted as deep."""
    pieces: list[str] = []
    open_quotes = None
    for line in text.split("\n"):
        words = line.lstrip(">")
        quotes, words = line[: len(line) - len(words)], words.removeprefix(" ")
        pieces += [space] if quotes == open_quotes and words else ["\n", quotes, " " * bool(quotes)]
        open_quotes = quotes if words.endswith(" ") and words != "-- " else None
        pieces.append(words if open_quotes is None else words[:-1])
    return "".join(pieces)
