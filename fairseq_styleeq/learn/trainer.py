"""fairseq-train as the child of `learn`. It ends with its parent, even one that is killed outright."""

import os
import sys
import threading

from fairseq_styleeq.tasks import resume


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # The parent writes nothing, so this returns when the pipe closes.
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    resume.main()
