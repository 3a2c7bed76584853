"""``styleeq_bart`` as a CTranslate2 model. CTranslate2's own converter would unpickle the checkpoint."""

import tempfile
from dataclasses import asdict
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerSpec

from fairseq_styleeq.engines.rewriter.engine import RewriterEngine
from fairseq_styleeq.engines.rewriter.layout import MODEL_FILE, POSITION_OFFSET, layout
from fairseq_styleeq.engines.rewriter.settings import RewriterSettings
from fairseq_styleeq.export.checkpoints import Loaded
from fairseq_styleeq.text.byte_pieces import PIECES_FILE

SIZES = ("embed_dim", "inner_dim", "heads", "encoder_layers", "decoder_layers", "positions")


def export(loaded: Loaded, *, quantize: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    """The manifest's fields and the files of a bundle."""
    sizes = {name: loaded.cfg.model[name] for name in SIZES}
    layers = sizes["encoder_layers"], sizes["decoder_layers"]
    spec = TransformerSpec.from_config(
        layers, sizes["heads"], pre_norm=False, activation=Activation.GELU, layernorm_embedding=True
    )
    spec.encoder.scale_embeddings = spec.decoder.scale_embeddings = False
    weights = loaded.weights
    for variable, names in layout(*layers):
        *path, attribute = variable.split("/")
        array = np.concatenate([weights[name] for name in names])
        setattr(reduce(_child, path, spec), attribute, array[POSITION_OFFSET * ("position" in variable) :])
    pieces = loaded.task.pieces
    spec.register_source_vocabulary(pieces.pieces)
    spec.register_target_vocabulary(pieces.pieces)
    spec.validate()
    spec.optimize(quantization="int8" if quantize else None)
    with tempfile.TemporaryDirectory() as scratch:
        spec.save(scratch)
        model = Path(scratch, MODEL_FILE).read_bytes()
    fields = {
        "modes": RewriterEngine.MODES,
        "requests": RewriterEngine.REQUESTS,
        "settings": asdict(RewriterSettings()),
    }
    fields |= {"styles": loaded.task.corpus.styles, "sizes": sizes}
    return fields, {MODEL_FILE: model, PIECES_FILE: pieces.to_json()}


def _child(spec: Any, name: str) -> Any:
    """`layer_2` is an attribute, or else the third of the list `layer`."""
    if hasattr(spec, name):
        return getattr(spec, name)
    attribute, _, index = name.rpartition("_")
    return getattr(spec, attribute)[int(index)]
