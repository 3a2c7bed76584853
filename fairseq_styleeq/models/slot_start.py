"""Starting points for `styleeq_slot` that are better than noise."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from fairseq_styleeq.controls.vocabulary import Vocabulary
from fairseq_styleeq.controls.wordings import Inventory
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.models.start import Names, bundle_weights, load_weights, matched, open_bundle

_VECTOR_SPREAD = 0.35
#: Until the chooser is trained again, it all but never writes a wording that is new to it.
_UNSEEN_PRIOR = -10.0


@torch.no_grad()
def start_from_vectors(tables: list[nn.Embedding], path: str, vocabulary: Vocabulary) -> None:
    """Set the rows of the words that `path` has to the leading principal components of their vectors."""
    ids = {word: index for index, word in enumerate(vocabulary.words)}
    vectors = {}
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            word, *values = line.split()
            if word in ids and len(values) > 1:
                vectors[ids[word]] = np.array(values, np.float32)
    if not vectors:
        raise StyleEQError(
            f"{path} has a vector for no word of the dictionary; each line is a word and its numbers"
        )
    matrix = torch.from_numpy(np.stack(list(vectors.values())))
    left, strengths, _ = torch.linalg.svd(matrix - matrix.mean(dim=0), full_matrices=False)
    for table in tables:
        components = (left * strengths.sqrt())[:, : table.embedding_dim]
        table.weight[list(vectors), : components.size(1)] = components * (_VECTOR_SPREAD / components.std())


class _Trained(NamedTuple):
    """A model's weights, and the names of the rows that depend on its data."""

    weights: dict[str, Tensor]
    words: Sequence[str]
    styles: Sequence[str]
    inventory: Inventory


@torch.no_grad()
def start_from_model(model: nn.Module, part: str, path: str, task: Any) -> None:
    """Copy one network from a bundle, or from a checkpoint of the same data set.

    Words, styles and wordings are matched by name.
    """
    old = _read_bundle(path) if Path(path).is_dir() else _read_checkpoint(path, task)
    network = getattr(model, part)
    fresh = network.state_dict()
    weights = {
        name.removeprefix(f"{part}."): value
        for name, value in old.weights.items()
        if name.startswith(f"{part}.")
    }
    # After the words come their features, and after the gap filler's styles a row for none.
    features = range(task.vocabulary.size - len(task.vocabulary.words))
    no_style = [None] if part == "filler" else []
    rows: dict[str, tuple[Names, Names]] = {
        "tokens.table.weight": ([*task.vocabulary.words, *features], [*old.words, *features]),
        "styles.weight": ([*task.corpus.styles, *no_style], [*old.styles, *no_style]),
    }
    if part == "chooser":
        rows["wordings.weight"] = wordings = task.inventory.keys, old.inventory.keys
        unseen = torch.full((len(old.styles), len(task.inventory.keys)), _UNSEEN_PRIOR)
        weights["prior"] = matched(unseen, weights["prior"].reshape(len(old.styles), -1), *wordings, dim=1)
        rows["prior"] = rows["styles.weight"]
    for name, names in rows.items():
        weights[name] = matched(fresh[name], weights[name], *names)
    load_weights(network, weights, path)


def _read_checkpoint(path: str, task: Any) -> _Trained:
    state = torch.load(path, map_location="cpu", weights_only=True)
    record = state["task_state"]
    task.check_record(record, path)
    if "inventory" not in record:
        raise StyleEQError(f"{path} is not a styleeq_slot; give a checkpoint or a bundle of one")
    words = task.dictionary.symbols[: record["vocabulary_size"]]
    return _Trained(
        state["model"], words, record["styles"], Inventory.from_json(json.loads(record["inventory"]))
    )


def _read_bundle(path: str) -> _Trained:
    from fairseq_styleeq.export.slot import model_name  # it imports the model

    bundle = open_bundle(path, "styleeq_slot")
    return _Trained(
        {model_name(name): weight for name, weight in bundle_weights(bundle).items()},
        bundle.json("vocabulary")["words"],
        [style["name"] for style in bundle.manifest["styles"]],
        Inventory.from_json(bundle.json("wordings")),
    )
