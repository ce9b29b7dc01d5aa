"""What the repository says: its files, its code, its manifests and their history."""
