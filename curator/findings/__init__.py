"""What is open against a memory. This package runs the audit and gathers every kind of finding."""
