"""Starts and stops the chart room. Its folder is the working directory."""

import errno
import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn

from sim.scenario.reading.fence import confine_to
from sim.scenario.reading.files import DATA
from sim.values.errors import InputError

LOOPBACK = "127.0.0.1"
# A request waits this long for a compiler or a study to let go of the interpreter, at each of its system calls.
SWITCH_INTERVAL_S = 0.0005


def serve(port: int, *, opens_browser: bool) -> None:
    listener = _listening(port)
    port = listener.getsockname()[1]
    confine_to(Path.cwd(), DATA)
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    from sim.app.guard import Guard
    from sim.app.routes import application

    settings = uvicorn.Config(
        Guard(application(), port), log_level="warning", ws="none", lifespan="off", timeout_graceful_shutdown=1
    )
    address = f"http://{LOOPBACK}:{port}/"
    print(address, flush=True)
    print(
        f"The chart room is open, and keeps its files in {Path.cwd()}. Ctrl-C closes it.", file=sys.stderr, flush=True
    )
    if opens_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    with suppress(KeyboardInterrupt):
        uvicorn.Server(settings).run([listener])
    # A compiler cannot be stopped. Every file is whole at every moment, and a study resumes.
    os._exit(0)


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = f"is in use, perhaps by a chart room that is open at http://{LOOPBACK}:{port}/"
        else:
            problem = f"cannot be used: {os.strerror(error.errno or 0)}"
        raise InputError(f"--port: {port} {problem}; give another, or 0 for any that is free") from None
    # Connections inherit it. Without it, each small reply waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
