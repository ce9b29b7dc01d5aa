"""This package holds memcurate's own database: its schema, its queries and its log."""
