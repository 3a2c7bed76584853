"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

#: A draft's name is longer than its file's, and file systems allow 255 bytes: 50 characters take 200 at most.
_LONGEST_STEM = 50


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """An empty draft beside `path`, which takes its place when the block ends, or is removed if that fails.

    A link at `path` is followed, and the permissions of a file that is there are kept.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:_LONGEST_STEM]}.{os.urandom(4).hex()}.tmp")
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        with draft.open("ab") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
