"""Training and measuring ECASE."""
