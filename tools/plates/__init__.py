"""Draw the world's plates, the scenes around them, and things that only look like plates."""
