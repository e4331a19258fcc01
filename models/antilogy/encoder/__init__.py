"""A sentence encoder: what a text is about, whatever its side."""
