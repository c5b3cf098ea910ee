"""Ranking. It is fast, and it depends on every setting."""
