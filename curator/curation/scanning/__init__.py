"""Reading other programs' memory files and stores into ours."""
