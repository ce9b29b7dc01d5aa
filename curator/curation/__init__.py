"""The use cases that the command line, the app and the agents share."""
