"""HTML reports that are one file each, with no script and nothing to fetch."""

from antilogy.formats.reports.graphs import graph_report
from antilogy.formats.reports.pages import render

__all__ = ["graph_report", "render"]
