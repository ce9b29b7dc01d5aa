"""From text to what it mentions, and in what spirit."""
