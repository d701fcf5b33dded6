"""Starts the worker, and ends once it has written the worker's address, or why there is none.

Basic can wait for a program to end, but for nothing else without letting Calc carry on meanwhile.
"""

import os
import subprocess
import sys
import threading
from typing import Final

from regbayes_xl.hosts.interpreter import module_arguments
from regbayes_xl.threads import use_one_thread

_SECONDS_TO_START: Final = 60
# The office points these at its own libraries, which must not reach numpy.
_OFFICE_VARIABLES: Final = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


def _start() -> bytes:
    """The worker's last line: "ready", its port and its secret; or else its last words."""
    worker = subprocess.Popen(
        [sys.executable, *module_arguments(f"{__package__}.worker")],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=sys.prefix,  # or the workbook's folder would stay in use until the office closes
        env={name: value for name, value in os.environ.items() if name not in _OFFICE_VARIABLES},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    assert worker.stdout
    watchdog = threading.Timer(_SECONDS_TO_START, worker.kill)
    watchdog.start()
    line = b""
    for line in worker.stdout:
        if line.startswith(b"ready "):
            break
    watchdog.cancel()
    return line


def main() -> None:
    use_one_thread()  # The worker inherits it.
    private = os.open(sys.argv[1], os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    with os.fdopen(private, "wb") as address:
        address.write(_start())


if __name__ == "__main__":
    main()
