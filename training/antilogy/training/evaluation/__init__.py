"""Measures a model through the serving path, alone or example by example beside another."""
