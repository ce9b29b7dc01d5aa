"""A program on a pseudo-terminal."""

import codecs
import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
from contextlib import suppress

_PATIENCE_SECONDS = 120


class Terminal:
    def __init__(self, command, folder, env=None, size=(140, 40)):
        self._end, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        environment = os.environ | {"TERM": "xterm-256color"} | (env or {})
        self.process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=child, stdout=child, stderr=child
        )
        os.close(child)
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.output = ""

    def type(self, keys):
        os.write(self._end, keys.encode())

    def read(self, seconds=_PATIENCE_SECONDS):
        """False if nothing came in that time, or the program has ended."""
        data = b""
        if select.select([self._end], [], [], seconds)[0]:
            with suppress(OSError):  # How Linux says that the other end is closed.
                data = os.read(self._end, 65536)
        self.output += self._decoder.decode(data)
        return bool(data)

    def wait_for(self, text):
        while text not in self.output:
            assert self.read(), self.output[-2000:]

    def finish(self):
        """The exit code."""
        while self.read():
            pass
        return self.process.wait(_PATIENCE_SECONDS)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._end)
