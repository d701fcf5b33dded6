"""From a grid to a data set, the same whatever is asked of it."""
