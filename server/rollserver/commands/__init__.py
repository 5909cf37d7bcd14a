"""One module for each family of commands, which `table` lists. A handler's docstring is its help."""
