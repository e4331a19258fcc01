"""The things that Antilogy does, each declared in one place."""
