"""Results as papers and programs print them, in a table or in prose."""
