"""Writes a bundle's folder, whole or not at all."""

import hashlib
import io
import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from fairseq_styleeq import __version__
from fairseq_styleeq.engines.bundle import FILE_NAME, FORMAT, FORMAT_VERSION, MANIFEST, Bundle
from fairseq_styleeq.errors import StyleEQError


def write_bundle(
    directory: str | os.PathLike[str], manifest: Mapping[str, Any], files: Mapping[str, Any]
) -> Bundle:
    """Write a bundle beside `directory`, check that it opens, and only then move it into place.

    `manifest` needs `architecture`, `modes`, `requests` and `styles`; the format, the version and the
    hashes are added. A value of `files` is bytes, or else what its name's suffix calls for: a JSON value for
    `.json`, a mapping of arrays for `.npz`.
    """
    target = Path(directory).resolve()
    check_destination(target)
    contents = {name: _encode(name, value) for name, value in files.items()}
    header = {"format": FORMAT, "format_version": FORMAT_VERSION, "package_version": __version__}
    listing = {
        name: {"bytes": len(content), "sha256": hashlib.sha256(content).hexdigest()}
        for name, content in sorted(contents.items())
    }
    complete = {**header, "settings": {}, **manifest, **header, "files": listing}
    contents[MANIFEST] = (json.dumps(complete, indent=1, ensure_ascii=False) + "\n").encode()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}-") as scratch:
            new = Path(scratch, "new")
            new.mkdir()
            for name, content in contents.items():
                (new / name).write_bytes(content)
            Bundle.open(new)
            _swap(new, target, old=Path(scratch, "old"))
    except OSError as error:
        raise _unwritable(directory, error) from error
    return Bundle.open(directory)


def check_destination(directory: Path) -> None:
    """Refuse a path where writing would fail, or destroy more than a bundle. Call it before long work."""
    try:
        _check_replaceable(directory)
        nearest = next(folder for folder in directory.resolve().parents if folder.exists())
        tempfile.TemporaryDirectory(dir=nearest).cleanup()
    except OSError as error:
        raise _unwritable(directory, error) from error


def _unwritable(directory: str | os.PathLike[str], error: OSError) -> StyleEQError:
    return StyleEQError(f"cannot write {directory}: {error.strerror}; choose another folder")


def _check_replaceable(directory: Path) -> None:
    if not directory.exists():
        return
    if not directory.is_dir():
        raise StyleEQError(f"{directory} is a file; give a new or empty folder for the bundle")
    others = sorted(set(os.listdir(directory)) - _bundle_files(directory))
    if others:
        raise StyleEQError(
            f"{directory} holds {others[0]}, which is no part of a bundle; give a new or empty folder"
        )
    if os.path.ismount(directory.resolve()):
        raise StyleEQError(f"{directory} is a mount point, which cannot be replaced; give a folder inside it")
    if not os.access(directory, os.W_OK):
        raise StyleEQError(f"{directory} is read-only; choose another folder")


def _bundle_files(directory: Path) -> set[str]:
    """What the manifest in `directory` lists. A bundle with damaged files can still be replaced."""
    try:
        manifest = json.loads((directory / MANIFEST).read_bytes())
        return {MANIFEST, *manifest["files"]} if manifest["format"] == FORMAT else set()
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def _swap(new: Path, target: Path, *, old: Path) -> None:
    try:
        if target.exists():
            target.rename(old)
        new.rename(target)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)


def _encode(name: str, value: Any) -> bytes:
    if not FILE_NAME.fullmatch(name) or name == MANIFEST:
        raise ValueError(f"{name!r} cannot be the name of a bundle's file")
    if isinstance(value, bytes):
        return value
    if name.endswith(".json"):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
    if name.endswith(".npz"):
        buffer = io.BytesIO()
        np.savez_compressed(buffer, **value)
        return buffer.getvalue()
    raise TypeError(f"{name} must be given as bytes")
