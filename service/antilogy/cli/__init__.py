"""The `antilogy` command."""
