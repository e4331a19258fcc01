"""Measures a model through the serving path."""
