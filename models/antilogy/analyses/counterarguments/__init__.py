"""The search for objections."""
