"""Themes, found or given."""
