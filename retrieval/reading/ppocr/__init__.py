"""PP-OCR's two networks, which find and read lines of text."""
