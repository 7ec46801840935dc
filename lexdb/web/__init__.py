"""Read-only pages, and the same answers as JSON."""
