"""Which bundle knows which style. Bundles are opened, and their engines loaded, when first needed."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from pathlib import Path

from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.records import Engine, Style
from fairseq_styleeq.errors import StyleEQError, unknown_name

SHIPPED = tuple(Path(__file__).parent.parent / "bundles" / name for name in ("literary", "bible"))
LITERARY_ARCHITECTURE = "styleeq_slot"
PARALLEL_ARCHITECTURE = "styleeq_copy"


class Catalogue:
    """The bundle at `model`, if one is given, and behind it the shipped ones."""

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        self._folders = [folder for folder in SHIPPED if folder.is_dir()]
        self._bundles: dict[Path, Bundle] = {}
        self._engines: dict[Path, Engine] = {}
        self._lock = threading.Lock()
        if model is not None:
            self._folders.insert(0, Path(model))
            self._bundles[Path(model)] = Bundle.open(model)

    @property
    def styles(self) -> dict[str, Style]:
        """Every style by name. Of two with one name, the user's bundle's wins."""
        styles: dict[str, Style] = {}
        for bundle in self._opened():
            for style in _styles(bundle):
                styles.setdefault(style.name, style)
        return styles

    def find(self, style: str | None) -> tuple[str | None, Bundle]:
        """A style's name as its bundle spells it, and that bundle: for None, the first literary one."""
        for bundle in self._opened():
            if style is None and bundle.manifest["architecture"] == LITERARY_ARCHITECTURE:
                return None, bundle
            for known in _styles(bundle):
                if style is not None and known.name.lower() == style.lower():
                    return known.name, bundle
        if style is None or not self._folders:
            raise StyleEQError(
                "the shipped models are missing; install fairseq-styleeq again, or give --model"
            )
        raise unknown_name("style", style, self.styles)

    def engine(self, bundle: Bundle) -> Engine:
        """The engine of `bundle`, loaded once."""
        with self._lock:
            if bundle.directory not in self._engines:
                self._engines[bundle.directory] = _load_engine(bundle)
            return self._engines[bundle.directory]

    def _opened(self) -> Iterator[Bundle]:
        for folder in self._folders:
            yield self._bundles.get(folder) or self._bundles.setdefault(folder, Bundle.open(folder))


def _styles(bundle: Bundle) -> list[Style]:
    return [
        Style(style["name"], style.get("description", ""), style.get("rates", {}), style.get("usual", {}))
        for style in bundle.manifest["styles"]
    ]


def _load_engine(bundle: Bundle) -> Engine:
    architecture = bundle.manifest["architecture"]
    if architecture == LITERARY_ARCHITECTURE:
        from fairseq_styleeq.engines.slot import SlotEngine

        return SlotEngine(bundle)
    if architecture == PARALLEL_ARCHITECTURE:
        from fairseq_styleeq.engines.copy.engine import CopyEngine

        return CopyEngine(bundle)
    raise StyleEQError(
        f"{bundle.directory} has the unknown architecture {architecture!r}; upgrade fairseq-styleeq"
    )
