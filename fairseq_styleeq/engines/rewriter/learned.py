"""The styles that `styleeq learn` has added to a rewriter. docs/formats.md describes their files."""

import warnings
from dataclasses import dataclass

from fairseq_styleeq.engines.bundle import SHIPPED_FOLDER, Bundle
from fairseq_styleeq.engines.rewriter.layout import MODEL_FILE
from fairseq_styleeq.errors import StyleEQWarning


@dataclass(frozen=True, kw_only=True)
class Learned:
    """A style's entry under `learned` in the manifest."""

    #: The hash of the model that its adapter was fitted to.
    model: str
    #: A sentence of more words than this is long for the author, and the model is asked to split it.
    longest: int | None
    updates: int
    seed: int


def adapter_file(style: str) -> str:
    return f"{style}.adapter.npz"


def signs_file(style: str) -> str:
    return f"{style}.signs.npz"


def exchanges_file(style: str) -> str:
    return f"{style}.exchanges.json"


def pairs_file(style: str) -> str:
    return f"{style}.pairs.json"


def model_bundle(bundle: Bundle | None) -> Bundle:
    """The bundle with the weights. A new one, or one of only learned styles, sits on the shipped model."""
    return bundle if bundle and MODEL_FILE in bundle.files else Bundle.open(SHIPPED_FOLDER / "prose")


def model_hash(bundle: Bundle) -> str:
    return str(model_bundle(bundle).manifest["files"][MODEL_FILE]["sha256"])


def trained_styles(bundle: Bundle) -> list[str]:
    """Those that the weights themselves write."""
    model = model_bundle(bundle)
    return [style for style in model.styles if style not in model.manifest.get("learned", {})]


def refitting(bundle: Bundle, style: str) -> str:
    return f"to fit it again from its own pairs, run: styleeq learn {style} --out {bundle.directory}"


def warn_if_stale(bundle: Bundle, style: str) -> None:
    if bundle.manifest["learned"][style]["model"] != model_hash(bundle):
        message = f"the style {style} was fitted to another release's model, and may be weaker"
        warnings.warn(f"{message}; {refitting(bundle, style)}", StyleEQWarning, stacklevel=3)


def own_sentences(bundle: Bundle, style: str) -> set[str]:
    """The targets that `style` was fitted on, if it is one that was learned."""
    if pairs_file(style) not in bundle.files:
        return set()
    return {target for _, target in bundle.json(pairs_file(style))["training"]}
