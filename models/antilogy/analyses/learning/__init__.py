"""Fits a small classifier to the labelled rows of one result, with numpy alone."""
