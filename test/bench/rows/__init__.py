"""One module for each group of rows. The docstring of a row is its line in the help."""
