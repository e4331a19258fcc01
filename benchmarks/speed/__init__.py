"""`make bench`. docs/performance.md explains what it measures."""
