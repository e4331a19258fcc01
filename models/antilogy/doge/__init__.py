"""DoGE: how opposed two statements are, given a context."""
