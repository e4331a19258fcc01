"""Retrains a champion on users' examples, and decides whether the result may serve."""
