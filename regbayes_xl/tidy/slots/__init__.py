"""One mechanism that fills an analysis's slots, keeps its rows, and asks where there is doubt."""
