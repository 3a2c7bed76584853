"""The task `styleeq`: rebuild a sentence from its content and its counts (Gero et al. 2019, section 3.2)."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq.data import Dictionary, LanguagePairDataset
from fairseq.tasks import register_task
from torch import Tensor

from fairseq_styleeq.controls.counting import parse_settings
from fairseq_styleeq.controls.siblings import SHAPE_OF_TAG, Siblings
from fairseq_styleeq.controls.vocabulary import UNK, Vocabulary
from fairseq_styleeq.controls.wordings import Inventory, shipped_files
from fairseq_styleeq.controls.wordlists import describe_controls
from fairseq_styleeq.corpora.rows import Row
from fairseq_styleeq.corpora.sidecar import Sidecar
from fairseq_styleeq.corpora.splits import SOURCE, TARGET, Corpus, read_lent_siblings
from fairseq_styleeq.errors import StyleEQError, unknown_name
from fairseq_styleeq.models.controlled import ControlledModel, Output
from fairseq_styleeq.search.beam import Floats, Ints
from fairseq_styleeq.tasks.base import Hypotheses, Loss, PluginTask, fingerprint
from fairseq_styleeq.tasks.styleeq import metrics, printing
from fairseq_styleeq.tasks.styleeq.config import StyleEQConfig
from fairseq_styleeq.tasks.styleeq.dataset import SentenceDataset, read_split
from fairseq_styleeq.tasks.styleeq.decoder import Decoder, Wish
from fairseq_styleeq.tasks.styleeq.lines import annotate_line, annotator_like, parse_line
from fairseq_styleeq.tasks.styleeq.scoring import in_likeliest_styles
from fairseq_styleeq.tasks.styleeq.sentences import Batch, Sentences
from fairseq_styleeq.tasks.styleeq.wordings import SlotTable, wording_prior
from fairseq_styleeq.text.tokens import words

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
OBJECTIVES = ("gaps", "wordings")


@register_task("styleeq", dataclass=StyleEQConfig)
class StyleEQTask(PluginTask):
    cfg: StyleEQConfig

    def __init__(self, cfg: StyleEQConfig, dictionary: Dictionary, corpus: Corpus) -> None:
        super().__init__(cfg)
        self.dictionary = dictionary
        self.corpus = corpus
        self.controls = corpus.controls
        # A joined dictionary has counted a content word on both sides.
        common = sum(count >= 2 * cfg.least_count for count in dictionary.count[dictionary.nspecial :])
        self._own_words = min(cfg.vocabulary_size, dictionary.nspecial + common)
        self.vocabulary = Vocabulary(dictionary.symbols[: self._own_words], corpus.common)
        self._fingerprint = fingerprint(dictionary.symbols)
        self._model: ControlledModel | None = None
        self._splits: dict[str, Sentences] = {}
        self._slots: dict[str, SlotTable] = {}
        self._siblings: dict[int, Siblings] = {}
        self._wish = self.wish(cfg.target_style, parse_settings([cfg.set_counts or ""], self.controls))
        self._warned = False

    @classmethod
    def setup_task(cls, cfg: StyleEQConfig, **kwargs: Any) -> "StyleEQTask":
        folder = Path(cfg.data)
        corpus = Corpus.load(folder)
        source, target = (folder / f"dict.{side}.txt" for side in (SOURCE, TARGET))
        if not (source.is_file() and target.is_file() and source.read_bytes() == target.read_bytes()):
            raise StyleEQError(
                f"{folder} has no joined dictionary; run fairseq-preprocess --source-lang {SOURCE} "
                f"--target-lang {TARGET} --joined-dictionary --destdir {folder}"
            )
        for objective in cfg.objectives.split(","):
            if objective not in OBJECTIVES:
                raise unknown_name("objective", objective, OBJECTIVES)
        return cls(cfg, Dictionary.load(str(target)), corpus)

    # What a checkpoint records

    @cached_property
    def inventory(self) -> Inventory:
        """Read from the data files, unless a checkpoint has brought its own."""
        return Inventory.from_files([*shipped_files(), *filter(None, (self.cfg.wordings or "").split(","))])

    def state_dict(self) -> dict[str, Any]:
        state = {
            "version": FORMAT_VERSION,
            "dictionary": self._fingerprint,
            "vocabulary_size": self._own_words,
            "borrowed_words": self.vocabulary.words[self._own_words :],
            "borrowed_common": sorted(self.vocabulary.common.difference(self.corpus.common)),
            "styles": self.corpus.styles,
            "controls": describe_controls(self.controls),
            "annotator": self.corpus.annotator,
        }
        if self._model is not None and self._model.fills_gaps:
            state["inventory"] = json.dumps(self.inventory.to_json())
        return state

    def check_record(self, state: Mapping[str, Any], name: str = "the checkpoint") -> None:
        if state.get("version") != FORMAT_VERSION:
            raise StyleEQError(f"{name} is not of the styleeq task, or is of a newer format; use another")
        ours = {
            "dictionary": self._fingerprint,
            "styles": self.corpus.styles[: len(state["styles"]) if self.is_finetuning else None],
            "controls": describe_controls(self.controls),
        }
        for key, value in ours.items():
            if json.dumps(state[key]) != json.dumps(value):  # the order of the controls matters
                raise StyleEQError(
                    f"{name} does not match the {key} of {self.cfg.data}; "
                    "give the data set that it was trained on, or prepare one with --vocabulary-from"
                )

    def recorded_vocabulary(self, state: Mapping[str, Any]) -> Vocabulary:
        own = self.dictionary.symbols[: state["vocabulary_size"]]
        common = [*self.corpus.common, *state.get("borrowed_common", ())]
        return Vocabulary([*own, *state.get("borrowed_words", ())], common)

    def borrow_words(self, words: Iterable[str], common: Iterable[str]) -> None:
        """Add the words of a model to start from, so that it loses none that the data set lacks."""
        known = dict.fromkeys([*self.vocabulary.words, *words])
        self.vocabulary = Vocabulary(list(known), self.vocabulary.common.union(common))

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """A checkpoint brings its own vocabulary size and inventory. This comes before its model is built."""
        self.check_record(state_dict)
        self._own_words, self.vocabulary = state_dict["vocabulary_size"], self.recorded_vocabulary(state_dict)
        if "inventory" in state_dict:
            self.inventory = Inventory.from_json(json.loads(state_dict["inventory"]))

    # Data

    def learns(self, objective: str) -> bool:
        return not self.is_restoring and objective in self.cfg.objectives.split(",")

    def sentences(self, split: str) -> Sentences:
        if split not in self._splits:
            folder = Path(self.cfg.data)
            self._splits[split] = read_split(folder, split, self.dictionary, self.vocabulary, self.corpus)
        return self._splits[split]

    def slots(self, split: str) -> SlotTable:
        if split not in self._slots:
            logger.info("finding the interchangeable wordings of %s", split)
            self._slots[split] = SlotTable(self.sentences(split), self.inventory)
        return self._slots[split]

    def wording_prior(self) -> Floats:
        return wording_prior(self.slots(self.cfg.train_subset).tally(len(self.corpus.styles)))

    def shapes(self, style: int) -> tuple[Ints, Ints]:
        """The shapes and the counts of a style's training sentences, or else those that a bundle lent."""
        if lent := read_lent_siblings(Path(self.cfg.data), self.corpus.styles[style]):
            return lent
        train = self.sentences(self.cfg.train_subset)
        own = train.select(np.flatnonzero(train.styles == style))
        return np.column_stack(
            [own.sum_by_sentence(column[own.tags]) for column in SHAPE_OF_TAG.T]
        ), own.counts

    def from_rows(self, rows: Sequence[Row]) -> Sentences:
        ids = np.array([self.dictionary.index(norm) for row in rows for norm in words(row["text"])], np.int32)
        sidecar = Sidecar.from_rows(rows, self.corpus.styles, self.controls)
        return Sentences.build(sidecar, ids, self.dictionary.symbols, self.vocabulary, self.controls)

    def load_dataset(self, split: str, combine: bool = False, **kwargs: Any) -> None:
        sentences = self.sentences(split)
        rows = np.arange(len(sentences))
        if split != self.cfg.train_subset and 0 < self.cfg.held_out_sentences < len(rows):
            rows = np.linspace(0, len(rows) - 1, self.cfg.held_out_sentences).astype(np.intp)
        if self.is_restoring:
            rows = rows[self.cfg.shard_id :: self.cfg.num_shards]
            for place in np.flatnonzero(sentences.words == UNK):  # so that S- and T- lines spell them
                sentences.words[place] = self.dictionary.add_symbol(
                    sentences.norm_table[sentences.norm_ids[place]], n=0
                )
        chooses = self._model is not None and self._model.fills_gaps and self.learns("wordings")
        self.datasets[split] = SentenceDataset(
            split,
            sentences,
            rows=rows,
            slots=self.slots(split) if chooses else None,
            name_kind=self.vocabulary.name_kind,
        )

    # Training

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> ControlledModel:
        model = super().build_model(cfg, from_checkpoint)
        if not isinstance(model, ControlledModel):
            raise StyleEQError("the styleeq task needs --arch styleeq_slot, styleeq_gru or styleeq_genre_gru")
        self._model = model
        return model

    @torch.no_grad()
    def valid_step(self, sample: Batch, model: Any, criterion: Any) -> Loss:
        model.eval()
        loss, size, logs = self.loss(sample, model, criterion)
        if self.cfg.eval_bleu or self.cfg.best_checkpoint_metric == "bleu":
            sentences = self._sentences_of(sample)
            decoder = self.decoder([model], beam=self.cfg.eval_bleu_beam, max_len_a=3, max_len_b=10)
            outputs = [each[0].norms for each in decoder.decode(sentences, [Wish()] * len(sentences))]
            logs |= metrics.bleu_logs(outputs, [sentences.norms(row) for row in range(len(sentences))])
        return loss, size, logs

    def reduce_metrics(self, logging_outputs: list[dict[str, Any]], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        metrics.reduce_logs(logging_outputs)

    def loss(self, sample: Batch, model: Any, criterion: Any) -> Loss:
        """The loss of any stock criterion, plus the model's further ones."""
        if "whole" in sample["net_input"] and not self.learns("gaps"):
            _, side = model(**sample["net_input"])
            loss, size = side["wordings"] * 0, sample["ntokens"]
            logs = {
                "loss": side["wordings"].detach(),
                "ntokens": size,
                "nsentences": sample["nsentences"],
                "sample_size": size,
            }
        else:
            outputs: list[Output] = []
            with model.register_forward_hook(lambda _module, _inputs, output: outputs.append(output)):
                loss, size, logs = criterion(model, sample)
            side = outputs[0][1]
        return loss + sum(side.values()), size, logs | metrics.side_logs(side)

    # Decoding

    def wish(self, style: str | None, settings: Mapping[str, int | str]) -> Wish:
        if style and style.lower() not in self.corpus.styles:
            raise unknown_name("style", style, self.corpus.styles)
        return Wish(self.corpus.styles.index(style.lower()) if style else None, settings)

    def decoder(self, models: Sequence[ControlledModel], **options: Any) -> Decoder:
        def siblings_of(style: int) -> Siblings:
            if style not in self._siblings:
                self._siblings[style] = Siblings(*self.shapes(style))
            return self._siblings[style]

        defaults: dict[str, Any] = {
            "siblings": self.cfg.siblings,
            "enforce": not self.cfg.no_enforce_counts,
            "seed": self.cfg.seed,
        }
        return Decoder(
            models=models,
            vocabulary=self.vocabulary,
            controls=self.controls,
            siblings_of=siblings_of,
            **defaults | options,
        )

    def build_generator(self, models: Sequence[ControlledModel], args: Any, **unused: Any) -> Decoder:
        printing.check_generation_options(args)
        length_penalty = 0.0 if args.unnormalized else args.lenpen
        return self.decoder(
            models,
            beam=args.beam,
            n_best=args.nbest,
            length_penalty=length_penalty,
            max_len_a=args.max_len_a,
            max_len_b=args.max_len_b,
        )

    def generate(self, generator: Decoder, models: Any, sample: Batch, **unused: Any) -> Hypotheses:
        if "id" in sample:
            sentences = self._sentences_of(sample)
            wishes = [self._wish] * len(sentences)
        else:
            lines = [self.dictionary[int(ids[0])] for ids in sample["net_input"]["src_tokens"]]
            typed = [self._read_line(line) for line in lines]
            sentences, wishes = self.from_rows([row for row, _ in typed]), [wish for _, wish in typed]
            sentences = in_likeliest_styles(models[0], sentences, len(self.corpus.styles))
        outputs = generator.decode(sentences, wishes)
        unmet = sorted({name for each in outputs for name in each[0].unmet})
        if unmet and generator.enforce and not self._warned:
            logger.warning("some sentences cannot have the counts that were set for: %s", ", ".join(unmet))
            self._warned = True
        return printing.to_hypotheses(outputs, self.dictionary)

    def encode_line(self, line: str) -> list[int]:
        _, style, _ = parse_line(line, self.controls)
        self.wish(style, {})
        return [self.dictionary.add_symbol(line, n=0)]

    def build_dataset_for_inference(
        self, src_tokens: list[Tensor], src_lengths: list[int], **unused: Any
    ) -> Any:
        return LanguagePairDataset(src_tokens, src_lengths, self.dictionary)

    def _sentences_of(self, sample: Batch) -> Sentences:
        return self._splits[sample["split"]].select(sample["id"].cpu().numpy())

    def _read_line(self, line: str) -> tuple[Row, Wish]:
        text, style, settings = parse_line(line, self.controls)
        wish = self.wish(style or self.cfg.target_style, {**self._wish.settings, **settings})
        has_siblings = self.cfg.siblings > 0 and wish.style is not None
        needs_tags = has_siblings or (self._model is not None and self._model.reads_tags)
        annotator = annotator_like(self.corpus.annotator, required=needs_tags)
        return annotate_line(text, annotator, self.controls), wish
