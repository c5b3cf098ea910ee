"""Train, export and score the plate locator."""
