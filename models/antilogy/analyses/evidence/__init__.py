"""Claims, checked against sources."""
