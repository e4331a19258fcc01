"""Training and measuring DoGE."""
