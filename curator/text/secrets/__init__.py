"""What a secret looks like, what only looks like one, and when it counts as proven."""
