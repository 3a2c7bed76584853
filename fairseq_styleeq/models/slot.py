"""`styleeq_slot`: a gap filler for free mode and the sliders, and a wording chooser for faithful mode."""

# fairseq cannot make a flag from `str | None`.
# ruff: noqa: UP045
from dataclasses import dataclass
from typing import Any, Optional

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.models import register_model
from torch import Tensor, nn

from fairseq_styleeq.controls.vocabulary import PAD
from fairseq_styleeq.controls.wordlists import ControlSet
from fairseq_styleeq.models.controlled import ControlledModel, Output, log_probabilities
from fairseq_styleeq.models.muon import keep_embeddings_on_adam
from fairseq_styleeq.models.options import option
from fairseq_styleeq.models.slot_networks import GapFiller, State, WordingChooser
from fairseq_styleeq.models.slot_start import read_trained, start_from_model, start_from_vectors
from fairseq_styleeq.models.start import grown
from fairseq_styleeq.search.beam import Floats
from fairseq_styleeq.search.budget import AUTO, word_costs
from fairseq_styleeq.search.stepping import COUNT_CODES, SHIFT, Step, Stepper, actions_of

#: The shares of training sentences that show all counts, word-list counts only, and none. The rest show a
#: random half.
_SHOWN = (0.38, 0.22, 0.25)
_STYLE_HIDDEN = 0.12
_TAG_WEIGHT = 0.3


@dataclass
class SlotConfig(FairseqDataclass):
    encoder_embed_dim: int = option(160, "size of the gap filler's word embeddings")
    encoder_hidden_size: int = option(192, "size of each direction of its encoder")
    encoder_layers: int = option(2, "layers of its encoder")
    decoder_hidden_size: int = option(256, "size of its decoder")
    chooser_embed_dim: int = option(112, "size of the wording chooser's word embeddings")
    chooser_hidden_size: int = option(192, "size of each direction of its reader")
    dropout: float = option(0.1, "dropout on embeddings and encoder states")
    word_vectors: Optional[str] = option(
        None, "start the word embeddings from this file, in word2vec's text format"
    )
    gaps_from: Optional[str] = option(None, "start the gap filler from this checkpoint or bundle")
    wordings_from: Optional[str] = option(
        None, "start the wording chooser from this checkpoint or bundle, whose inventory may differ"
    )


@register_model("styleeq_slot", dataclass=SlotConfig)
class SlotModel(ControlledModel):
    fills_gaps = True
    reads_tags = False

    costs: Tensor
    has_no_list: Tensor

    def __init__(self, filler: GapFiller, chooser: WordingChooser, controls: ControlSet) -> None:
        super().__init__()
        self.filler = filler
        self.chooser = chooser
        costs = torch.from_numpy(word_costs(actions_of(controls).words, controls))
        self.register_buffer("costs", costs, persistent=False)
        self.register_buffer("has_no_list", ~costs.any(dim=0), persistent=False)
        keep_embeddings_on_adam(self)

    @classmethod
    def build_model(cls, cfg: SlotConfig, task: Any) -> "SlotModel":
        paths = {"filler": cfg.gaps_from, "chooser": cfg.wordings_from} if task.starts_afresh else {}
        starts = {part: read_trained(path, task) for part, path in paths.items() if path}
        for start in starts.values():
            task.borrow_words(start.words, start.common)
        shared = {
            "vocabulary": task.vocabulary.size,
            "styles": len(task.corpus.styles),
            "dropout": cfg.dropout,
        }
        filler = GapFiller(
            controls=task.controls,
            embed=cfg.encoder_embed_dim,
            encoder=cfg.encoder_hidden_size,
            layers=cfg.encoder_layers,
            decoder=cfg.decoder_hidden_size,
            **shared,
        )
        chooser = WordingChooser(
            wordings=len(task.inventory.keys),
            embed=cfg.chooser_embed_dim,
            hidden=cfg.chooser_hidden_size,
            **shared,
        )
        model = cls(filler, chooser, task.controls)
        if task.starts_afresh and cfg.word_vectors:
            start_from_vectors([filler.tokens.table, chooser.tokens.table], cfg.word_vectors, task.vocabulary)
        for part, start in starts.items():
            start_from_model(model, part, start, task)
        if not task.is_restoring:
            filler.requires_grad_(task.learns("gaps"))
            chooser.requires_grad_(task.learns("wordings"))
            if task.cfg.only_styles:
                for name, parameter in model.named_parameters():
                    parameter.requires_grad_(parameter.requires_grad and ".styles." in name)
            elif task.learns("wordings"):
                chooser.prior.copy_(torch.from_numpy(task.wording_prior()))
        return model

    def upgrade_state_dict(self, state_dict: dict[str, Tensor]) -> None:
        """A checkpoint to fine-tune may lack the last styles, which then start as they would without it."""
        fresh = self.state_dict()
        for name in ("chooser.styles.weight", "chooser.prior"):
            state_dict[name] = grown(fresh[name], state_dict[name])
        name = "filler.styles.weight"
        styles, no_style = state_dict[name][:-1], state_dict[name][-1:]
        state_dict[name] = torch.cat([grown(fresh[name][:-1], styles), no_style])

    def forward(
        self,
        *,
        src_features: Tensor,
        src_lengths: Tensor,
        src_tags: Tensor,
        counts: Tensor,
        styles: Tensor,
        prev_actions: Tensor,
        whole: dict[str, Tensor] | None = None,
        **unused: Tensor,
    ) -> Output:
        """`whole` holds the whole sentences and their slots, while wordings are learned."""
        losses = self._wording_losses(whole) if whole is not None else {}
        if whole is not None and not self.filler.styles.weight.requires_grad:
            return None, losses
        if self.training:
            counts, styles = self._hide(counts, styles)
        gaps, states = self.filler.encode(src_features, src_lengths, _levels(counts), styles)
        cursors = (prev_actions == SHIFT).cumsum(dim=1) + gaps.size(1) * torch.arange(
            len(gaps), device=gaps.device
        )[:, None]
        left = (counts[:, None] - self.costs[prev_actions].cumsum(dim=1)).clamp(min=0)
        left = torch.where(counts[:, None] == AUTO, AUTO, left)
        under_cursor = nn.functional.embedding(cursors, gaps.flatten(0, 1))
        logits, _ = self.filler.decode(under_cursor, prev_actions, _levels(left))
        losses["content_tags"] = _TAG_WEIGHT * _tag_loss(self.filler.tagger(states), src_tags)
        return logits, losses

    def get_targets(self, sample: dict[str, Any], net_output: Output) -> Tensor:
        targets: Tensor = sample["target_actions"]
        return targets

    def stepper(self, batch: dict[str, Any]) -> Stepper:
        gaps, _ = self.filler.encode(
            batch["src_features"], batch["src_lengths"], _levels(batch["counts"]), batch["styles"]
        )
        state: State | None = None

        def run(step: Step) -> Floats:
            nonlocal state
            parents, owners, previous, cursors, counts = map(self.tensor, step)
            if state is not None:
                state = state[0][:, parents], state[1][:, parents]
            logits, state = self.filler.decode(
                gaps[owners, cursors, None], previous[:, None], _levels(counts)[:, None], state
            )
            return log_probabilities(logits[:, 0])

        return run

    def _hide(self, counts: Tensor, styles: Tensor) -> tuple[Tensor, Tensor]:
        """Hide counts and styles at random, so that a user can leave any of them out."""
        draws = torch.rand(len(counts), 2, device=counts.device)
        case = torch.bucketize(
            draws[:, :1].contiguous(), torch.tensor(_SHOWN, device=counts.device).cumsum(0)
        )
        half = torch.rand(counts.shape, device=counts.device) < 0.5
        hidden = ((case == 1) & self.has_no_list) | (case == 2) | ((case == 3) & half)
        no_style = self.filler.styles.num_embeddings - 1
        return counts.masked_fill(hidden, AUTO), styles.masked_fill(draws[:, 1] < _STYLE_HIDDEN, no_style)

    def _wording_losses(self, whole: dict[str, Tensor]) -> dict[str, Tensor]:
        features = whole["features"]
        states, tag_logits = self.chooser.read(features, (features[..., 0] != PAD).sum(dim=1))
        logits = self.chooser.choose(
            states, whole["before"], whole["after"], whole["styles"], whole["wordings"]
        )
        return {
            "wordings": nn.functional.cross_entropy(logits.float(), whole["chosen"], reduction="sum"),
            "tags": _TAG_WEIGHT * _tag_loss(tag_logits, whole["tags"]),
        }


def _levels(counts: Tensor) -> Tensor:
    return (counts + 1).clamp(max=len(COUNT_CODES) - 1)


def _tag_loss(logits: Tensor, tags: Tensor) -> Tensor:
    return nn.functional.cross_entropy(
        logits.flatten(0, 1).float(), tags.flatten(), ignore_index=0, reduction="sum"
    )
