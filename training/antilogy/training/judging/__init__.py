"""Compares two models example by example, for a retraining or for a reduced precision."""
