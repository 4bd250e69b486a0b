"""The life of a wne process: UTF-8 streams, a quick exit, and an answer to Ctrl-C whatever is running."""

import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any, NoReturn

from wne_core.cli.command import Command, application
from wne_core.cli.console import say
from wne_core.cli.variables import unused_variables
from wne_core.runtime.temporary import remove_all


def run(*commands: Command, about: str | None = None) -> NoReturn:
    """Run the command line. The work goes to a second thread, as a kernel or library call cannot be interrupted."""
    streams: tuple[Any, ...] = (sys.stdout, sys.stderr)
    for stream in streams:
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(200_000)  # imports make many objects and no garbage
    sys.setswitchinterval(2e-4)  # a thread that comes back from a kernel should not wait long for the GIL
    for message in unused_variables(commands):
        say(f"warning: {message}")
    status = 1

    def work() -> None:
        nonlocal status
        try:
            application(*commands, about=about)()
        except SystemExit as stop:
            status = stop.code if isinstance(stop.code, int) else 1

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupted)
    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    while worker.is_alive():
        worker.join(0.1)  # a signal that lands on another thread does not wake this one
    for stream in streams:
        with suppress(OSError):
            stream.flush()
    os._exit(status)


def _interrupted(number: int, _: object) -> NoReturn:
    try:
        remove_all()
        show_cursor = b"\x1b[?25h\n" if os.isatty(2) else b""
        os.write(2, show_cursor + b"interrupted; run the command again to finish\n")
    finally:
        os._exit(128 + number)
