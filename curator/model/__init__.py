"""This package holds the records, the filter language and the rules of the lifecycle."""
