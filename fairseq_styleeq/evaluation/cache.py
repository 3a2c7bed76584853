"""Outputs and scores on disk, keyed by the content of everything that they depend on."""

import functools
import hashlib
import inspect
import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

import fairseq_styleeq
from fairseq_styleeq.batching import batched
from fairseq_styleeq.engines.bundle import MANIFEST
from fairseq_styleeq.errors import StyleEQError

FORMAT_VERSION = 1
# Results are saved this many at a time, so a run that is cut short loses little.
_CHUNK = 256
# No result depends on these folders of the package, since nothing that computes one may import them.
_FRONT_ENDS = ("cli", "web")

Item = TypeVar("Item")


class Cache:
    """A folder of results. Deleting it costs only time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / f"results-v{FORMAT_VERSION}.sqlite"

    def map(
        self,
        settings: object,
        items: Sequence[Item],
        compute: Callable[[list[Item]], Sequence[object]],
        *,
        progress: Callable[[int, int], None] | None = None,
    ) -> list[Any]:
        """The result for each item, calling `compute` only on the distinct items that have none yet.

        `settings` is whatever else the results depend on. It, the items and the results must be JSON values.
        `compute` gets short items before long ones, so its batches need little padding. `progress` is told
        how many of the missing items are done, and how many there are.
        """
        prefix = digest(settings)
        keys = [digest([prefix, item]) for item in items]
        try:
            with closing(sqlite3.connect(self._path, timeout=60)) as database:
                database.execute("CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value TEXT)")
                query = "SELECT key, value FROM results WHERE key = ?"
                found = dict(row for key in set(keys) for row in database.execute(query, [key]))
                missing = {key: item for key, item in zip(keys, items, strict=True) if key not in found}
                order = sorted(missing, key=lambda key: len(str(missing[key])))
                done = 0
                for chunk in batched(order, _CHUNK):
                    results = compute([missing[key] for key in chunk])
                    new = dict(zip(chunk, map(json.dumps, results), strict=True))
                    with database:
                        database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", new.items())
                    found.update(new)
                    done += len(chunk)
                    if progress:
                        progress(done, len(order))
        except sqlite3.Error as error:
            raise StyleEQError(
                f"cannot use {self._path} ({error}); delete it or name another cache"
            ) from error
        return [json.loads(found[key]) for key in keys]


def digest(value: object) -> str:
    """A hash of a JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def fingerprint(*paths: Path) -> str:
    """A hash of the contents of files, and of the files under folders. A missing path is an error."""
    hashed = hashlib.sha256()
    for path in paths:
        for file in _files_under(path) if path.is_dir() else [path]:
            with file.open("rb") as stream:
                while block := stream.read(1 << 20):
                    hashed.update(block)
    return hashed.hexdigest()[:16]


def source_fingerprint(*definitions: Callable[..., object]) -> str:
    """A hash of the files that hold these functions or classes, wherever they are."""
    return fingerprint(*(Path(inspect.getfile(definition)) for definition in definitions))


@functools.cache  # A process goes on running the code that it has loaded.
def package_fingerprint(package: Path = Path(fairseq_styleeq.__file__).parent) -> str:
    """A hash of the package's code, data files and shipped bundles, for results that much of it goes into.

    A bundle's manifest stands for its other files, whose hashes it holds.
    """
    files = [file for file in _files_under(package) if file.relative_to(package).parts[0] not in _FRONT_ENDS]
    bundles = {file.parent for file in files if file.name == MANIFEST}
    return fingerprint(*(file for file in files if file.name == MANIFEST or file.parent not in bundles))


def _files_under(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.is_file() and "__pycache__" not in file.parts)
