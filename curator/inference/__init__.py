"""Runs models: the person's own agent, an endpoint that they name, and the embedding model."""
