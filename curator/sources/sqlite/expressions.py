"""Pieces of SQL that the descriptions of several stores use. A store's table is called `m`."""

NOW = "strftime('%Y-%m-%dT%H:%M:%fZ', 'now')"


def same_columns(names: str) -> dict[str, str]:
    """Return the fields whose columns bear their own names."""
    return {name: f"m.{name}" for name in names.split()}


def not_past(column: str) -> str:
    return f"coalesce(julianday(m.{column}) > julianday('now'), 1)"


def in_metadata(name: str) -> str:
    return f"CASE WHEN json_valid(m.metadata) THEN json_extract(m.metadata, '$.{name}') END"
