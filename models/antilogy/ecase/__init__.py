"""ECASE: which propositions of a document support or attack which."""
