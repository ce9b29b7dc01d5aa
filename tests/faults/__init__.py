"""Many writers, kills and a full disk. The tests run a short, seeded share of what these modules can."""
