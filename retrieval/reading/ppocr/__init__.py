"""The bundled reader, which runs PP-OCR's networks. Nothing outside this package knows of them."""
