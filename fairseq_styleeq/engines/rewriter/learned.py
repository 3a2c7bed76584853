"""The styles that `styleeq learn` has added to a rewriter. docs/formats.md describes their files."""

import warnings
from dataclasses import dataclass

from fairseq_styleeq.engines.bundle import SHIPPED_FOLDER, Bundle
from fairseq_styleeq.engines.guards.lexicon import shipped_lexicon
from fairseq_styleeq.engines.rewriter.critic import shipped_critic
from fairseq_styleeq.engines.rewriter.judge import Judge
from fairseq_styleeq.engines.rewriter.network import MODEL_FILE, Network
from fairseq_styleeq.engines.rewriter.restyling import Writer
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning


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


def learned_writer(bundle: Bundle, style: str, most_doubt: float) -> Writer:
    """The model with the style's adapter, and a critic and a lexicon that know the style's own moves."""
    refit = f"to fit it again from its own pairs, run: styleeq learn {style} --out {bundle.directory}"
    try:
        learned = Learned(**bundle.manifest["learned"][style])
        critic = shipped_critic().approving(**bundle.arrays(signs_file(style)))
        exchanges = shipped_lexicon().exchanges(style).widened(**bundle.json(exchanges_file(style)))
        network = Network(model_bundle(bundle), bundle.arrays(adapter_file(style)))
    except (LookupError, TypeError, ValueError) as error:
        raise StyleEQError(f"the style {style} does not fit this release's model; {refit}") from error
    if learned.model != model_hash(bundle):
        message = f"the style {style} was fitted to another release's model, and may be weaker; {refit}"
        warnings.warn(message, StyleEQWarning, stacklevel=2)
    return Writer(network, Judge(style, critic, most_doubt, exchanges), learned.longest)
