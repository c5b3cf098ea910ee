"""Make the bundled recogniser from PP-OCR's."""
