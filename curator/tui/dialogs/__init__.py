"""Questions and readers that open over the main screen."""
