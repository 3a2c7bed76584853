"""A learned style as a rewriter of its own, whose weights have the style's adapter in them."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.rewriter.adapter import add_adapter
from fairseq_styleeq.engines.rewriter.layout import MODEL_FILE
from fairseq_styleeq.engines.rewriter.learned import adapter_file, model_bundle, warn_if_stale
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.export.writing import write_bundle
from fairseq_styleeq.text.byte_pieces import PIECES_FILE


@contextmanager
def merged(bundle: Bundle, style: str | None) -> Iterator[Bundle]:
    """A temporary bundle of just `style`. With none, it is `bundle` itself, or its only style."""
    learned = [name for name in bundle.styles if adapter_file(name) in bundle.files]
    if style is None and learned != bundle.styles:
        yield bundle
        return
    if (style is None and len(learned) > 1) or style not in (None, *learned):
        raise StyleEQError(
            f"--style takes a learned style of {bundle.directory}: {', '.join(learned) or 'it has none'}"
        )
    style, base = style or learned[0], model_bundle(bundle)
    warn_if_stale(bundle, style)
    model = io.BytesIO(base.read(MODEL_FILE))
    add_adapter(model, bundle.arrays(adapter_file(style)), base.manifest["sizes"])
    own = {"styles": [bundle.manifest["styles"][bundle.styles.index(style)]], "requests": [], "learned": {}}
    with tempfile.TemporaryDirectory() as scratch:
        files = {MODEL_FILE: model.getvalue(), PIECES_FILE: base.read(PIECES_FILE)}
        yield write_bundle(f"{scratch}/merged", base.manifest | own, files)
