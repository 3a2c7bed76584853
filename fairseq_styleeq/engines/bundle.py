"""Reads a bundle: a folder of networks, JSON and NumPy arrays, listed with their hashes in a manifest.

A bundle may come from a stranger, so nothing in it is unpickled or imported, and nothing in it can name a
file outside the folder. docs/formats.md describes the format.
"""

from __future__ import annotations

import hashlib
import io
import json
import os
import re
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fairseq_styleeq.controls.own import described_controls
from fairseq_styleeq.controls.wordlists import ControlSet, describe_controls
from fairseq_styleeq.engines.migration import migrated
from fairseq_styleeq.engines.request import MODES
from fairseq_styleeq.errors import StyleEQError

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from onnxruntime import InferenceSession

FORMAT = "fairseq-styleeq bundle"
FORMAT_VERSION = 2
MANIFEST = "manifest.json"
FILE_NAME = re.compile(r"[A-Za-z0-9][\w.-]*", re.ASCII)
MAX_FILE_BYTES = 2**30
SHIPPED_FOLDER = Path(__file__).parent.parent / "bundles"

_FIELDS = {
    "architecture": str,
    "modes": list,
    "requests": list,
    "styles": list,
    "settings": dict,
    "files": dict,
}

# An ONNX tensor names its file under the key "location". Protobuf stores a string whole, after its length,
# whose last byte is then 8, or 0 if it is padded. So no such tensor, at any depth, escapes this search.
_EXTERNAL_DATA = (b"\x08location", b"\x00location")


class Bundle:
    """An open bundle. Each file is checked against its hash when it is read. Thread-safe."""

    def __init__(self, directory: Path, manifest: dict[str, Any]) -> None:
        self.directory = directory
        self.manifest = manifest
        self._sessions: dict[str, InferenceSession] = {}
        self._lock = threading.Lock()

    @classmethod
    def open(cls, directory: str | os.PathLike[str]) -> Bundle:
        """Read the manifest, and check that every file it lists is there, at its size."""
        folder = Path(directory)
        if not os.path.lexists(folder / MANIFEST):
            problem = f"it has no {MANIFEST}" if folder.exists() else "there is no such folder"
            raise StyleEQError(
                f"{folder} is not a bundle: {problem}; give a folder made by `styleeq export` or `learn`"
            )
        manifest = _checked_manifest(folder, _parse_json(folder, MANIFEST, _read_file(folder, MANIFEST)))
        for name, entry in manifest["files"].items():
            if _file_size(folder, name) != entry["bytes"]:
                raise _damaged(folder, f"{name} is not of the size that the manifest gives")
        return cls(folder, manifest)

    @property
    def styles(self) -> list[str]:
        """The names of the bundle's styles."""
        return [style["name"] for style in self.manifest["styles"]]

    @cached_property
    def controls(self) -> ControlSet:
        """The controls that it was trained with."""
        try:
            return described_controls(self.manifest.get("controls", describe_controls()))
        except StyleEQError as error:
            raise self.damaged(str(error)) from error

    @property
    def files(self) -> list[str]:
        """The names of the bundle's files, without the manifest."""
        return list(self.manifest["files"])

    def read(self, name: str) -> bytes:
        """The content of the file `name`."""
        if name not in self.manifest["files"]:
            raise self.damaged(f"its manifest does not list {name}")
        content = _read_file(self.directory, name)
        if hashlib.sha256(content).hexdigest() != self.manifest["files"][name]["sha256"]:
            raise self.damaged(f"{name} does not match its hash")
        return content

    def json(self, name: str) -> Any:
        """The value in `name`.json. Here and below, the suffix may be given or left out."""
        name = _with_suffix(name, ".json")
        return _parse_json(self.directory, name, self.read(name))

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        """The arrays in `name`.npz."""
        import numpy as np

        name = _with_suffix(name, ".npz")
        content = self.read(name)
        try:
            with np.load(io.BytesIO(content), allow_pickle=False) as archive:
                if sum(member.file_size for member in archive.zip.infolist()) > MAX_FILE_BYTES:
                    raise ValueError("it unpacks to more than 1 GiB")
                return {key: archive[key] for key in archive.files}
        except Exception as error:  # NumPy, zipfile and zlib each have their own
            raise self.damaged(f"{name} is not an archive of plain arrays") from error

    def graph(self, name: str) -> bytes:
        """The serialized graph `name`.onnx, which is refused if it refers to another file."""
        name = _with_suffix(name, ".onnx")
        content = self.read(name)
        if any(mark in content for mark in _EXTERNAL_DATA):
            raise self.damaged(f"{name} refers to data in another file")
        return content

    def session(self, name: str) -> InferenceSession:
        """A single-threaded ONNX Runtime session of `name`.onnx, made once."""
        name = _with_suffix(name, ".onnx")
        with self._lock:
            if name not in self._sessions:
                content = self.graph(name)
                try:
                    self._sessions[name] = start_session(content)
                except Exception as error:  # ONNX Runtime's errors share no base class
                    raise self.damaged(f"ONNX Runtime cannot load {name}") from error
            return self._sessions[name]

    def damaged(self, problem: str) -> StyleEQError:
        """The error to raise for something wrong inside this bundle."""
        return _damaged(self.directory, problem)

    @contextmanager
    def reading_fields(self) -> Iterator[None]:
        """A field that the block misses, or finds of the wrong type, is reported as damage."""
        try:
            yield
        except (KeyError, TypeError) as error:
            raise self.damaged(f"its manifest or vocabulary is incomplete ({error})") from error


def start_session(graph: bytes) -> InferenceSession:
    """Load a serialized graph to run on one thread, so that callers decide how to use the cores."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4  # failures are raised; they need not be logged as well
    options.add_session_config_entry("session.load_model_format", "ONNX")
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], enable_fallback=False
    )


def _checked_manifest(folder: Path, manifest: Any) -> dict[str, Any]:
    """`manifest`, as this release would have written it."""
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise _damaged(folder, f"{MANIFEST} is not the manifest of a bundle")
    version = manifest.get("format_version")
    if not isinstance(version, int) or version < 1:
        raise _damaged(folder, f"{MANIFEST} has no valid format_version")
    if version > FORMAT_VERSION:
        raise StyleEQError(
            f"the bundle {folder} has format version {version}, newer than the {FORMAT_VERSION} "
            "that this release reads; upgrade fairseq-styleeq"
        )
    manifest = migrated(manifest)
    for field, kind in _FIELDS.items():
        if not isinstance(manifest.get(field), kind):
            raise _damaged(folder, f"{MANIFEST} has no valid {field}")
    if not manifest["modes"] or not all(mode in MODES for mode in manifest["modes"]):
        raise _damaged(folder, f"{MANIFEST} has no valid modes")
    if not manifest["styles"] or not all(map(_is_style, manifest["styles"])):
        raise _damaged(folder, f"{MANIFEST} has no valid styles")
    for name, entry in manifest["files"].items():
        if not FILE_NAME.fullmatch(name):
            raise _damaged(folder, f"{MANIFEST} lists {name!r}, which is not a file of the folder itself")
        if not isinstance(entry, dict) or not {"bytes", "sha256"} <= entry.keys():
            raise _damaged(folder, f"{MANIFEST} gives no size or hash for {name}")
    return manifest


def _is_style(style: Any) -> bool:
    return isinstance(style, dict) and isinstance(style.get("name"), str) and style["name"].isprintable()


def _file_size(folder: Path, name: str) -> int:
    try:
        status = (folder / name).lstat()
    except OSError as error:
        raise _damaged(folder, f"{name} is missing") from error
    if not stat.S_ISREG(status.st_mode):
        raise _damaged(folder, f"{name} is a link, or otherwise not a plain file")
    if status.st_size > MAX_FILE_BYTES:
        raise _damaged(folder, f"{name} is larger than 1 GiB")
    return status.st_size


def _read_file(folder: Path, name: str) -> bytes:
    _file_size(folder, name)
    try:
        return (folder / name).read_bytes()
    except OSError as error:
        raise StyleEQError(f"cannot read {folder / name}: {error.strerror}; check its permissions") from error


def _parse_json(folder: Path, name: str, content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise _damaged(folder, f"{name} is not valid JSON") from error


def _with_suffix(name: str, suffix: str) -> str:
    return name.removesuffix(suffix) + suffix


def _damaged(folder: Path, problem: str) -> StyleEQError:
    return StyleEQError(f"the bundle {folder} is damaged: {problem}; copy or export it again")
