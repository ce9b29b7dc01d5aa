"""Review what coding agents remember. The supported Python interface is `curator.api`."""

from curator import _moved

__version__ = "0.2.0"

_moved.install()
