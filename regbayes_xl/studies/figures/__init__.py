"""The figures that several templates draw."""
