"""One attempt at learning: its time, and a private folder from which a later attempt can go on."""

import json
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.files import replacing
from fairseq_styleeq.signals import exiting_on_signals

#: Is told the stage, the share of it that is done, and about how many seconds are left in all.
Progress = Callable[[str, float, float], None]
_STATE_FILE = "state.json"


class TrainerKilled(StyleEQError):
    """The one error after which another attempt can go on."""


class Sitting:
    """The clock starts where the last attempt with the same `key` was stopped."""

    def __init__(self, folder: Path, key: str, minutes: float, progress: Progress | None) -> None:
        self.folder, self.minutes, self._progress = folder, minutes, progress
        state = json.loads(path.read_bytes()) if (path := folder / _STATE_FILE).exists() else {}
        if state.get("key") != key:
            state = {"key": key, "seconds": 0, "sources": []}
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(mode=0o700, parents=True)
        self._state, self._start = state, time.monotonic() - state["seconds"]

    @property
    def seconds_left(self) -> float:
        return 60 * self.minutes - (time.monotonic() - self._start)

    def tell(self, stage: str, done: float, seconds_left: float | None = None) -> None:
        if self._progress:
            self._progress(stage, done, max(self.seconds_left if seconds_left is None else seconds_left, 0))

    def recall(self) -> list[str]:
        """The paraphrases that have been made."""
        return list(self._state["sources"])

    def remember(self, sources: list[str]) -> None:
        self._state |= {"sources": sources, "seconds": time.monotonic() - self._start}
        with replacing(self.folder / _STATE_FILE) as draft:
            draft.write_text(json.dumps(self._state), "utf-8")


@contextmanager
def sitting_in(folder: Path, key: str, minutes: float, progress: Progress | None) -> Iterator[Sitting]:
    """The folder holds the user's sentences, so it stays only if the work is stopped and can go on."""
    sitting = Sitting(folder, key, minutes, progress)
    sitting.remember(sitting.recall())
    try:
        with exiting_on_signals():
            yield sitting
    except StyleEQError as error:
        if not isinstance(error, TrainerKilled):
            shutil.rmtree(folder)
        raise
    shutil.rmtree(folder)
