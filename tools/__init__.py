"""Commands that draw, train and fit what Plate Search ships. They are not part of the wheel."""
