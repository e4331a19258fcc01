"""A package, so that its modules share one browser, which closes when they end."""
