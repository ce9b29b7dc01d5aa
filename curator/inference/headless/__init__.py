"""Each coding agent, run without a terminal and kept from running commands and writing files."""
