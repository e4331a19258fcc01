"""Sentences, words, duplicates and languages: what needs no model."""
