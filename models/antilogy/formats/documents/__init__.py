"""The text of users' documents, and its structure."""

from antilogy.formats.documents.blocks import Block
from antilogy.formats.documents.document import Document
from antilogy.formats.documents.mail import MAIL_SUFFIX
from antilogy.formats.documents.placing import PlacedBlock, placed_blocks
from antilogy.formats.documents.reading import DOCUMENT_SUFFIXES, document_paths, read_document

__all__ = [
    "DOCUMENT_SUFFIXES",
    "MAIL_SUFFIX",
    "Block",
    "Document",
    "PlacedBlock",
    "document_paths",
    "placed_blocks",
    "read_document",
]
