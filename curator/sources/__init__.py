"""Other programs' memory files and stores, read and written back."""
