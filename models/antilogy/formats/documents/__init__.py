"""The text of users' documents."""

from antilogy.formats.documents.document import Document
from antilogy.formats.documents.reading import DOCUMENT_SUFFIXES, document_paths, read_document

__all__ = ["DOCUMENT_SUFFIXES", "Document", "document_paths", "read_document"]
