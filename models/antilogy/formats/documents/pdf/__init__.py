"""PDFs that hold text. PDFium gives the characters and their places, and the rest is layout."""
