"""From a memory's text to claims, and from claims to findings."""
