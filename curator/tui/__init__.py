"""The review app."""

import os

# Textual reads this on import. It drops an Escape that another key follows within 100 ms, as a quick typist's do.
os.environ.setdefault("ESCDELAY", "20")
