"""What each kind of analysis declares, and how its columns become its data."""
