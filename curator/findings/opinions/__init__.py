"""What agents have said about memories, as warnings. Git alone checks their citations, with no model."""
