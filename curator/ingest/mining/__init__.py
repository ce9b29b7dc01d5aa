"""This package reads transcripts into the store, as candidates, evidence and reuse."""
