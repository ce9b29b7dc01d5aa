"""Memory that agents keep in text files: Markdown and JSON."""
