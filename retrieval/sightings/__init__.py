"""When and where plates were seen: limits for a search, lists of plates to check, and the table of plates."""
