"""A bundle's outputs, as `styleeq transfer --mode free --lines` gives them."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from fairseq_styleeq import __version__
from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.errors import StyleEQError


class BibleModel:
    """A `Transfer` for `styles`, from the bundle at `model` or else the shipped one.

    `fingerprint` changes with the bundle's weights and settings, and with the release that decodes it.
    """

    def __init__(self, model: Path | None, *, styles: Iterable[str]) -> None:
        self._rewriter = Rewriter(model)
        bundles = {style: self._rewriter.catalogue.find(style, mode="free")[1] for style in styles}
        for style, bundle in bundles.items():
            # A rewriter falls back on the shipped styles, which would be scored in the model's name.
            if model is not None and bundle.directory != model:
                raise StyleEQError(f"{model} has no style {style.lower()}; score only sets that it can write")
        manifests = sorted({json.dumps(bundle.manifest, sort_keys=True) for bundle in bundles.values()})
        self.fingerprint = hashlib.sha256("\n".join([__version__, *manifests]).encode()).hexdigest()[:16]

    def __call__(self, sources: Sequence[str], style: str) -> list[str]:
        text = "".join(f"{source}\n" for source in sources)
        return self._rewriter.transfer(text, to=style, mode="free", lines=True, warn=False).text.split("\n")[
            :-1
        ]
