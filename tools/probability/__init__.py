"""Fit the probability that two photos show the same plate."""
