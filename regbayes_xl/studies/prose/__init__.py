"""Results in words, as several templates put them."""
