"""Joins the two methods to the runtime: makes a checkpoint ready to answer."""
