"""The one way into the store: scans, transcripts, shared files and other programs' proposals."""
