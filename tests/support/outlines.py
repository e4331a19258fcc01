"""A document's structure, in a form that a test can spell out."""

from antilogy.formats.documents import placed_blocks


def outline(text, blocks=()):
    """Each statement, after all that it is read with."""
    return [
        " > ".join(filter(None, [*headings, *lead_in, row, column, text[block.start : block.end]]))
        for block, headings, lead_in, row, column in placed_blocks(text, blocks)
        if block.kind not in ("heading", "header")
    ]
