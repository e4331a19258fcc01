"""Camps: for, against and neutral."""
