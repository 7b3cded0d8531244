"""The words that the site knows in what people type, with a file for each language."""
