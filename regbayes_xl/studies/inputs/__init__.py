"""The inputs that several templates ask for."""
