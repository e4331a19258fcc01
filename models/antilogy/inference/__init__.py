"""Joins the two methods to the runtime: loads a model, and answers requests with it."""
