"""Readers for the corpora that recipes name."""
