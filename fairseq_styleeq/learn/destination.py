"""The bundle that a learned style joins, such that no other style is lost."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fairseq_styleeq.engines.bundle import MANIFEST, Bundle
from fairseq_styleeq.engines.rewriter.engine import RewriterEngine
from fairseq_styleeq.engines.rewriter.prompt import SAME_STYLE
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.export.writing import check_destination, write_bundle

ARCHITECTURE = "styleeq_bart"
_RESERVED_NAMES = ("all", SAME_STYLE)
_NAME = re.compile("[a-z][a-z0-9_-]{0,39}")


def check_name(name: str, model: Bundle) -> None:
    if not _NAME.fullmatch(name) or name in _RESERVED_NAMES:
        raise StyleEQError(
            f"{name!r} cannot name a style; use at most 40 letters, digits, - and _, and start with a letter"
        )
    if name in model.styles and name not in model.manifest.get("learned", {}):
        raise StyleEQError(f"the model already has a style {name}; choose another name")


def find_host(name: str, out: Path, model: Path | None) -> Bundle | None:
    """The bundle in `out` if it has other styles than `name`, and else `model`. None is a new bundle."""
    check_destination(out)
    host = Bundle.open(model) if model else None
    if (out / MANIFEST).exists():
        held = Bundle.open(out)
        if held.manifest["architecture"] == ARCHITECTURE or [*held.manifest.get("learned", {})] != [name]:
            if host and not all(style in held.manifest["styles"] for style in host.manifest["styles"]):
                raise StyleEQError(
                    f"{out} holds a bundle that was not made from {model}; "
                    "leave out --model to add to it, or give --out a new folder"
                )
            host = held
    if host and host.manifest["architecture"] != ARCHITECTURE:
        raise StyleEQError(
            f"{host.directory} is not a bundle of the rewriter, and only that can learn a style; "
            "leave out --model, and give --out a new folder"
        )
    return host


def add_style(
    out: Path,
    host: Bundle | None,
    style: Mapping[str, Any],
    learned: Mapping[str, Any],
    files: Mapping[str, Any],
) -> Bundle:
    """Write `host` with one more style, which replaces any of its name."""
    new = {"architecture": ARCHITECTURE, "modes": RewriterEngine.MODES, "requests": [], "styles": []}
    manifest: dict[str, Any] = host.manifest if host else new
    others = [other for other in manifest["styles"] if other["name"] != style["name"]]
    added = {"styles": [*others, style], "learned": manifest.get("learned", {}) | {style["name"]: learned}}
    kept = {file: host.read(file) for file in host.files if file not in files} if host else {}
    return write_bundle(out, manifest | added, {**kept, **files})
