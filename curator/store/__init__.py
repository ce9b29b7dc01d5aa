"""memcurate's own database: schema, queries and the log."""
