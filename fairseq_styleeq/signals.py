"""Lets a killed process remove its drafts and temporary folders, which hold the user's sentences."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import NoReturn

#: What `kill` and a closed terminal send. Windows has only the first.
_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP")]
#: Shells report a death by signal N as this plus N.
_KILLED = 128


def exit_on_signals() -> list[signal.Signals]:
    """Make SIGTERM and SIGHUP raise `SystemExit`, so that every `with` block ends. Returns those taken over.

    A signal that the program handles or ignores, as under `nohup`, is left to it.
    """
    in_main_thread = threading.current_thread() is threading.main_thread()
    taken = [stop for stop in _STOPS if in_main_thread and signal.getsignal(stop) is signal.SIG_DFL]

    def leave(number: int, frame: FrameType | None) -> NoReturn:
        for stop in taken:  # A closed terminal sends two, and the second would cut the cleaning short.
            signal.signal(stop, signal.SIG_IGN)
        raise SystemExit(_KILLED + number)

    for stop in taken:
        signal.signal(stop, leave)
    return taken


@contextmanager
def exiting_on_signals() -> Iterator[None]:
    """`exit_on_signals` for the length of a block."""
    taken = exit_on_signals()
    try:
        yield
    finally:
        for stop in taken:
            signal.signal(stop, signal.SIG_DFL)
