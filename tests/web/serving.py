"""Runs the real `styleeq serve`, and the commands that it gives."""

import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]


@contextmanager
def serving(*arguments, module="fairseq_styleeq"):
    """The address of a server on a free loopback port."""
    command = [sys.executable, "-m", module, "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())
            assert address, "the server printed no loopback address"
            yield address[0]
        finally:
            server.terminate()


def printed_by(command, folder):
    """What a shell prints for `command` in `folder`, without the last line end."""
    script = folder / "command.sh"
    script.write_bytes(command.encode())
    done = subprocess.run(["sh", script], cwd=folder, capture_output=True, check=True)
    return done.stdout.decode().removesuffix("\n")
