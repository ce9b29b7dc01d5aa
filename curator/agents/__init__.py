"""What coding agents talk to: the MCP server, hooks and client set-up."""
