"""The command line. Each verb imports what it needs only when it runs."""
