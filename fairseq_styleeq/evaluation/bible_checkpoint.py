"""A checkpoint of the task `style_translation`, such as `bible_lstm`, as `fairseq-interactive` decodes it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import fairseq_styleeq.plugin  # noqa: F401

# isort: split
from fairseq import checkpoint_utils
from fairseq.dataclass.configs import GenerationConfig

from fairseq_styleeq.batching import batched
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.cache import fingerprint
from fairseq_styleeq.export.checkpoints import read_checkpoint
from fairseq_styleeq.search.vocabulary import style_tag
from fairseq_styleeq.text.subwords import join_pieces

#: As in the paper's section 4.2.
BEAM = 10
_BATCH = 32


class BibleCheckpoint:
    """Like fairseq's commands, this builds whatever a checkpoint names: give it only those that you trust."""

    def __init__(self, path: Path, *, styles: Iterable[str], data: Path | None = None) -> None:
        """`data` is the binarized data set; by default, the folder that the model was trained on."""
        recorded = read_checkpoint(path)["cfg"].get("task")
        if not isinstance(recorded, dict) or recorded.get("_name") != "style_translation":
            raise StyleEQError(f"{path} is not of the task style_translation; give a checkpoint that is")
        data = data or Path(recorded["data"])
        if not data.is_dir():
            raise StyleEQError(f"the data set {data} of {path} is not there; say where it is with --data-bin")
        (model,), cfg, self._task = checkpoint_utils.load_model_ensemble_and_task(
            [str(path)], {"data": str(data)}
        )
        for style in map(str.lower, styles):
            if style_tag(style) not in self._task.source_dictionary:
                raise StyleEQError(f"{path} has no style {style}; score only sets that it can write")
        self.name, self.fingerprint = str(cfg.model._name), fingerprint(path)
        self._models = [model.eval()]
        self._generator = self._task.build_generator(self._models, GenerationConfig(beam=BEAM))

    def translate(self, sources: Sequence[str], style: str) -> list[str]:
        """A blank line stays blank."""
        outputs: dict[str, str] = {}
        for batch in batched(filter(str.strip, sources), _BATCH):
            outputs.update(self._decode(batch, style))
        return [outputs.get(source, source) for source in sources]

    def _decode(self, sources: Sequence[str], style: str) -> dict[str, str]:
        task = self._task
        lines = [f"{style_tag(style)} {source}" for source in sources]
        dataset = task.build_dataset_for_inference(*task.get_interactive_tokens_and_lengths(lines, str))
        batch = dataset.collater([dataset[row] for row in range(len(lines))])  # in order of length
        beams = task.inference_step(self._generator, self._models, batch)
        return {
            sources[row]: join_pieces(task.target_dictionary.string(beam[0]["tokens"]).split())
            for row, beam in zip(batch["id"].tolist(), beams, strict=True)
        }
