"""The bundle that a learned style joins, such that no other style is lost."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fairseq_styleeq.engines.bundle import MANIFEST, Bundle
from fairseq_styleeq.engines.catalogue import Catalogue
from fairseq_styleeq.engines.rewriter.engine import RewriterEngine
from fairseq_styleeq.engines.rewriter.learned import model_hash, trained_styles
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
    if name in (*trained_styles(model), *Catalogue().styles):
        raise StyleEQError(f"there is already a style {name}; choose another name")


def find_host(out: Path, model: Path | None) -> Bundle | None:
    """The bundle in `out` if there is one, and else `model`. None is a new bundle."""
    check_destination(out)
    given = Bundle.open(model) if model else None
    held = Bundle.open(out) if (out / MANIFEST).exists() else None
    for bundle in filter(None, (given, held)):
        if bundle.manifest["architecture"] != ARCHITECTURE:
            raise StyleEQError(
                f"{bundle.directory} is not a bundle of the rewriter, and only that can learn a style; "
                "leave out --model, and give --out a new folder"
            )
    if given and held and not _is_made_from(held, given):
        raise StyleEQError(
            f"{out} holds a bundle that was not made from {model}; "
            "leave out --model to add to it, or give --out a new folder"
        )
    return held or given


def _is_made_from(held: Bundle, given: Bundle) -> bool:
    has_styles = all(style in held.manifest["styles"] for style in given.manifest["styles"])
    return has_styles and model_hash(held) == model_hash(given)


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
