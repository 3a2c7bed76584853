"""Starting points for `styleeq_slot` that are better than noise."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from fairseq_styleeq.controls.vocabulary import Vocabulary
from fairseq_styleeq.controls.wordings import Inventory
from fairseq_styleeq.controls.wordlists import ControlSet
from fairseq_styleeq.corpora.bundles import bundle_folder, opened_bundle
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.models.slot_networks import model_name
from fairseq_styleeq.models.start import Names, bundle_weights, load_weights, matched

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


class Trained(NamedTuple):
    """A model's weights, and the names of the rows that depend on its data."""

    path: str
    weights: dict[str, Tensor]
    words: Sequence[str]
    common: Sequence[str]
    styles: Sequence[str]
    inventory: Inventory
    controls: ControlSet


def read_trained(path: str, task: Any) -> Trained:
    """A bundle, or a checkpoint of the task's data set."""
    return _read_checkpoint(path, task) if bundle_folder(path).is_file() else _read_bundle(path)


@torch.no_grad()
def start_from_model(model: nn.Module, part: str, old: Trained, task: Any) -> None:
    """Copy one network. Words, styles and wordings are matched by name."""
    if part == "filler" and old.controls != task.controls:
        raise StyleEQError(
            f"{old.path} has other controls than the data set, so its gap filler does not fit; "
            "leave out --gaps-from, or prepare the data set with --vocabulary-from"
        )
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
    load_weights(network, weights, old.path)


def _read_checkpoint(path: str, task: Any) -> Trained:
    state = torch.load(path, map_location="cpu", weights_only=True)
    record = state["task_state"]
    task.check_record(record, path)
    if "inventory" not in record:
        raise StyleEQError(f"{path} is not a styleeq_slot; give a checkpoint or a bundle of one")
    vocabulary = task.recorded_vocabulary(record)
    inventory = Inventory.from_json(json.loads(record["inventory"]))
    return Trained(
        path,
        state["model"],
        vocabulary.words,
        sorted(vocabulary.common),
        record["styles"],
        inventory,
        task.controls,
    )


def _read_bundle(path: str) -> Trained:
    with opened_bundle(path, "styleeq_slot") as bundle:
        weights = {model_name(name): weight for name, weight in bundle_weights(bundle).items()}
        vocabulary, inventory = bundle.json("vocabulary"), Inventory.from_json(bundle.json("wordings"))
        return Trained(
            path,
            weights,
            vocabulary["words"],
            vocabulary["common"].split(),
            bundle.styles,
            inventory,
            bundle.controls,
        )
