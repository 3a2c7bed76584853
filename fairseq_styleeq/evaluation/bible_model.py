"""The model whose verses are scored: a bundle or a checkpoint, each verse decoded once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.bible import MODEL, Translate
from fairseq_styleeq.evaluation.cache import Cache, digest, package_fingerprint


class BibleModel(Protocol):
    #: Of its row.
    name: str
    #: Changes with the model's weights and settings.
    fingerprint: str

    def translate(self, sources: Sequence[str], style: str) -> list[str]: ...


class BibleBundle:
    """The bundle at `model`, or else the shipped one, as `styleeq transfer --mode free --lines` runs it."""

    name = MODEL

    def __init__(self, model: Path | None, *, styles: Iterable[str]) -> None:
        self._rewriter = Rewriter(model)
        bundles = {style: self._rewriter.catalogue.find(style, mode="free")[1] for style in styles}
        for style, bundle in bundles.items():
            # A rewriter falls back on the shipped styles, which would be scored in the model's name.
            if model is not None and bundle.directory != model:
                raise StyleEQError(f"{model} has no style {style.lower()}; score only sets that it can write")
        self.fingerprint = digest(sorted({digest(bundle.manifest) for bundle in bundles.values()}))[:16]

    def translate(self, sources: Sequence[str], style: str) -> list[str]:
        text = "".join(f"{source}\n" for source in sources)
        result = self._rewriter.transfer(text, to=style, mode="free", lines=True, warn=False)
        return result.text.split("\n")[:-1]


def remembering(model: BibleModel, cache: Cache, progress: Callable[[str, int, int], None]) -> Translate:
    """`model.translate` through `cache`. `progress` is told the style, and the verses done and to do."""

    def translate(sources: Sequence[str], style: str) -> list[str]:
        key = [model.fingerprint, package_fingerprint(), style]
        return cache.map(
            key, sources, partial(model.translate, style=style), progress=partial(progress, style)
        )

    return translate
