"""Decoding, Markdown entries, sentences, redaction and safe display."""
