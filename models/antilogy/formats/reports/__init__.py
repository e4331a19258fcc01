"""HTML reports that are one file each, with no script and nothing to fetch."""

from antilogy.formats.reports.camps import camp_report
from antilogy.formats.reports.graphs import graph_report

__all__ = ["camp_report", "graph_report"]
