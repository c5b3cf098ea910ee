"""Measure rankings against labels, and tune the settings on them."""
