"""Each module reads one client's format of transcript."""
