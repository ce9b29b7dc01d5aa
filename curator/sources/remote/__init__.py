"""Memory servers. One is contacted only at a URL that the person has named.

To add a server, write a subclass of `ServerSource` in a module of its own, name it in `catalog.py`, and give it a
stand-in in `tests/sources/remote/small_servers.py`.
"""
