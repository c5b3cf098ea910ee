"""Whether an index survives kills and growth, and how soon bad input is refused."""
