"""Plate Search: find a gallery's other photos of a licence plate."""
