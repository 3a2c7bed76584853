"""The styles that `styleeq learn` has added to a rewriter. docs/formats.md describes their files."""

from dataclasses import dataclass

from fairseq_styleeq.engines.bundle import SHIPPED_FOLDER, Bundle
from fairseq_styleeq.engines.rewriter.layout import MODEL_FILE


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


def model_bundle(bundle: Bundle) -> Bundle:
    """The bundle with the weights. One that has only learned styles sits on the shipped model."""
    return bundle if MODEL_FILE in bundle.files else Bundle.open(SHIPPED_FOLDER / "prose")


def model_hash(bundle: Bundle) -> str:
    return str(model_bundle(bundle).manifest["files"][MODEL_FILE]["sha256"])


def own_sentences(bundle: Bundle, style: str) -> set[str]:
    """The targets that `style` was fitted on, if it is one that was learned."""
    if pairs_file(style) not in bundle.files:
        return set()
    return {target for _, target in bundle.json(pairs_file(style))["training"]}
