"""The networks of a `styleeq_slot` bundle, on NumPy arrays."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fairseq_styleeq.controls.siblings import Siblings
from fairseq_styleeq.controls.vocabulary import BOS, EOS, FEATURES, PAD, Vocabulary, is_capitalized
from fairseq_styleeq.controls.wordings import Inventory
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.search.beam import Floats, Ints
from fairseq_styleeq.search.stepping import Step, Stepper, actions_of, count_levels
from fairseq_styleeq.text.tokens import is_word

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

#: A token as spelt, and its norm.
Word = tuple[str, str]

_START, _END = (BOS,) * FEATURES, (EOS,) * FEATURES


class SlotGraphs:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self.controls = bundle.controls
        self.styles = [style["name"] for style in bundle.manifest["styles"]]
        self._siblings: dict[int, Siblings] = {}
        stored = bundle.json("vocabulary.json")
        self.vocabulary = Vocabulary(stored["words"], stored["common"].split())

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory.from_json(self._bundle.json("wordings.json"))

    @cached_property
    def wording_ids(self) -> dict[str, int]:
        return {key: index for index, key in enumerate(self.inventory.keys)}

    @cached_property
    def _step_session(self) -> "InferenceSession":
        """No hash covers the manifest, so its controls are checked against the graph."""
        session = self._bundle.session("step.onnx")
        widths = {each.name: each.shape[-1] for each in (*session.get_inputs(), *session.get_outputs())}
        if (widths["levels"], widths["scores"]) != (
            len(self.controls.all),
            len(actions_of(self.controls).words),
        ):
            raise self._bundle.damaged("its manifest has other controls than its network")
        return session

    def rivals(self, style: int | None) -> list[int]:
        """The styles that `style` is told apart from. One that was learned later is no other's rival."""
        return [other for other in range(self._bundle.manifest["base_styles"]) if other != style]

    def siblings(self, style: int) -> Siblings:
        if style not in self._siblings:
            tables, name = self._bundle.arrays("siblings.npz"), self.styles[style]
            self._siblings[style] = Siblings(tables[f"{name}.shapes"].T, tables[f"{name}.counts"].T)
        return self._siblings[style]

    def stepper(
        self, sentences: Sequence[Sequence[Word]], counts: Ints, styles: Sequence[int | None]
    ) -> Stepper:
        """Encode the content of `sentences`, to be written with these counts and styles."""
        features, listed = self.vocabulary.features, self.controls.listed
        rows = [[*(features(*word) for word in words if word[1] not in listed), _END] for words in sentences]
        style_ids = np.array([len(self.styles) if style is None else style for style in styles], np.int64)
        inputs = {**_pad(rows), "levels": count_levels(counts), "styles": style_ids}
        session = self._step_session
        (gaps,) = self._bundle.session("encode.onnx").run(None, inputs)
        hidden = cell = np.zeros((len(gaps), gaps.shape[2]), np.float32)

        def run(step: Step) -> Floats:
            nonlocal hidden, cell
            inputs = {
                "gaps": gaps[step.owners, step.cursors],
                "previous": step.previous,
                "levels": count_levels(step.counts),
                "hidden": hidden[step.parents],
                "cell": cell[step.parents],
            }
            scores: Floats
            scores, hidden, cell = session.run(None, inputs)
            return scores

        return run

    def read(self, sentences: Sequence[Sequence[Word]]) -> tuple[Floats, list[list[int]]]:
        """The chooser's states (sentences, tokens + 2, 2 * hidden), and each sentence's tag ids."""
        rows = []
        for words in sentences:
            row = [_START, *(self.vocabulary.features(*word) for word in words), _END]
            for place in named_places(words):
                row[place + 1] = (row[place + 1][0], self.vocabulary.name_kind, row[place + 1][2])
            rows.append(row)
        states, tags = self._bundle.session("read.onnx").run(None, _pad(rows))
        return states, [row[1 : len(words) + 1] for row, words in zip(tags.tolist(), sentences, strict=True)]

    def choose(self, states: Floats, spans: Ints, slots: Ints, wordings: Ints) -> tuple[Floats, Floats]:
        """The two terms of each wording's logit, its fit and its prior, each (wordings, styles).

        `spans` (slots, 3) has each slot's sentence, start and end, and `slots` has each wording's slot.
        """
        ahead, back = np.split(states, 2, axis=2)
        sentences, starts, ends = spans.T
        contexts = np.concatenate([ahead[sentences, starts], back[sentences, ends + 1]], axis=1)
        inputs = {"contexts": contexts, "slots": slots, "wordings": wordings}
        fits, priors = self._bundle.session("choose.onnx").run(None, inputs)
        return fits, priors


def named_places(words: Sequence[Word]) -> list[int]:
    """The places of the tokens that have a capital in the middle of a sentence."""
    return [
        place
        for place in range(1, len(words))
        if is_capitalized(words[place][0]) and is_word(words[place - 1][1])
    ]


def _pad(rows: Sequence[list[tuple[int, ...]]]) -> dict[str, np.ndarray]:
    lengths = np.array([len(row) for row in rows], np.int64)
    features = np.full((len(rows), lengths.max(), FEATURES), PAD, np.int64)
    features[np.arange(features.shape[1]) < lengths[:, None]] = [token for row in rows for token in row]
    return {"features": features, "lengths": lengths}
