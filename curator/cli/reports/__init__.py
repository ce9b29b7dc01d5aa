"""The audit's output formats. Each module has a function `show(report)`."""
