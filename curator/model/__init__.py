"""Records, the filter language and pure lifecycle rules."""
