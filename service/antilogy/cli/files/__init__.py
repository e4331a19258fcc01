"""Whole files through jobs, for the commands in `antilogy.cli.analysis`."""
