"""The analyses that templates share, from their data to their findings."""
