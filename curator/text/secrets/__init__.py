"""What `redaction` knows about the look of a secret."""
