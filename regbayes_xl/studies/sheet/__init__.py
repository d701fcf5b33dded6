"""What the sheets of stored format 3 show: an analysis's page, and the Variables sheet."""
