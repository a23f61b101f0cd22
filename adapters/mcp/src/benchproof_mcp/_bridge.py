"""Joins stdin and stdout to a unix socket: `python bridge.py SOCKET`.

An MCP client starts a copy of this file as its server, maybe in a sandbox with no network and
no packages, so it uses only the standard library.
"""

import os
import socket
import sys
import threading
from contextlib import suppress

_CHUNK = 1 << 16


def _send_stdin(connection: socket.socket) -> None:
    with suppress(OSError):
        while chunk := os.read(0, _CHUNK):
            connection.sendall(chunk)
        connection.shutdown(socket.SHUT_WR)


def _main(path: str) -> None:
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(path)
    threading.Thread(target=_send_stdin, args=[connection], daemon=True).start()
    with suppress(ConnectionError):
        while chunk := connection.recv(_CHUNK):
            sys.stdout.buffer.write(chunk)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _main(sys.argv[1])
