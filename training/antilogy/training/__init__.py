"""Trains and evaluates checkpoints. Needs the `train` extra."""
