"""One module for each page, with its code in the order of the page."""
