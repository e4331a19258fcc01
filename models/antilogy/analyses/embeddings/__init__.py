"""Vectors and stances."""
