"""Some memory servers take no lock and overwrite their file from memory. Only a process list shows them."""

import re
import subprocess

from curator.errors import RefusedError


def require_stopped(name: str, pattern: str) -> None:
    """`pattern` fits the command line of the server. Where there is no `ps`, nothing can be told."""
    try:
        listing = subprocess.run(["ps", "-Aww", "-o", "pid=,args="], capture_output=True, timeout=10).stdout
    except (OSError, subprocess.TimeoutExpired):
        return
    for line in listing.decode(errors="replace").splitlines():
        # Only the program and its first arguments: a shell or an editor may merely mention the name.
        process, *command = line.split()[:4] or [""]
        if re.search(pattern, " ".join(command)):
            cause = f"The {name} server is running (process {process}) and would undo the change"
            raise RefusedError(cause, "Close the agent that started it, then run apply again.")
