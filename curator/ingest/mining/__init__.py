"""Reading transcripts into the store: candidates, evidence and reuse."""
