"""PDFs that hold text. PDFium gives the characters and their places, and the rest is layout."""

from antilogy.formats.documents.pdf.reading import read_pdf

__all__ = ["read_pdf"]
