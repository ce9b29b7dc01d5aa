"""Agents' transcripts as one stream of events, and the miner over it."""
