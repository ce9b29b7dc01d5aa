"""Running the audit over a checkout and the store, and acting on what it finds."""
