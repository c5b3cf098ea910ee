"""Fits the reader's weights to labelled photos. docs/reading.md says what each one weighs."""
