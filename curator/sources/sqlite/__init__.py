"""Other programs' SQLite stores. Each is described as data, in `catalog`."""
