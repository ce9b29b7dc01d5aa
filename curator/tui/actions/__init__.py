"""What each command does: it asks what it must, then calls a use case."""
