"""A tiny random BART in Hugging Face's layout, and a rewriter that is really trained from it."""

from functools import cache
from pathlib import Path
from random import Random

from fairseq_styleeq.corpora.rewriting import Pair, RewritingCorpus, write_pairs
from fairseq_styleeq.text.byte_pieces import SPECIALS, BytePieces
from tests.stock import run_fairseq
from tests.toy_bible import NAMES, THINGS, WORDINGS, reword

SIZES = {
    "embed_dim": 48,
    "inner_dim": 96,
    "heads": 4,
    "encoder_layers": 1,
    "decoder_layers": 2,
    "positions": 64,
}
STYLES = ("old", "plain")


def sentence(random):
    return f"{random.choice(NAMES)} has {random.choice(['given', 'brought'])} {random.choice(THINGS)} to you."


def pairs(seeds):
    sources = [sentence(Random(seed)) for seed in seeds]
    return [Pair(style, text, reword(text, WORDINGS[style])) for text in sources for style in STYLES]


class ToyRewriter:
    """Each artefact is made once a test session, when it is first asked for."""

    def __init__(self, folder: Path):
        self.folder = folder

    @cache  # noqa: B019
    def pretrained(self):
        import torch
        from tokenizers import ByteLevelBPETokenizer
        from transformers import BartConfig, BartModel

        folder = self.folder / "bart"
        folder.mkdir(parents=True)
        tokenizer = ByteLevelBPETokenizer(add_prefix_space=True)
        texts = [f"{pair.style} 0 1 2: {pair.source} {pair.target}" for pair in pairs(range(200))]
        tokenizer.train_from_iterator(texts, special_tokens=list(SPECIALS), show_progress=False)
        tokenizer.save_model(str(folder))
        shape = {"ffn_dim": SIZES["inner_dim"], "attention_heads": SIZES["heads"]}
        config = BartConfig(
            vocab_size=tokenizer.get_vocab_size(),
            d_model=SIZES["embed_dim"],
            encoder_layers=SIZES["encoder_layers"],
            decoder_layers=SIZES["decoder_layers"],
            init_std=0.1,
            **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in shape.items()},
        )
        torch.manual_seed(0)
        BartModel(config).save_pretrained(folder)
        return folder

    @cache  # noqa: B019
    def data(self):
        splits = {"train": pairs(range(600)), "valid": pairs(range(600, 610)), "test": pairs(range(610, 620))}
        corpus = RewritingCorpus([{"name": name, "description": ""} for name in STYLES])
        write_pairs(self.folder / "data", splits, corpus, BytePieces.of_pretrained(self.pretrained()), seed=1)
        return self.folder / "data" / "bin"

    def train(self, name, *, updates, **options):
        defaults = {"task": "style_rewriting", "arch": "styleeq_bart", "optimizer": "adam", "lr": 0.004}
        defaults |= {"frozen_layers": 0, "batch_size": 32, "start_from": self.pretrained(), **SIZES}
        run_fairseq(
            "train",
            self.data(),
            lr_scheduler="polynomial_decay",
            total_num_update=updates,
            max_update=updates,
            save_dir=self.folder / name,
            no_epoch_checkpoints=True,
            num_workers=0,
            cpu=True,
            **defaults | options,
        )
        return self.folder / name / "checkpoint_last.pt"

    @cache  # noqa: B019
    def checkpoint(self):
        return self.train("trained", updates=300)

    @cache  # noqa: B019
    def bundle(self):
        from fairseq_styleeq.export.pipeline import export_checkpoints

        return export_checkpoints([self.checkpoint()], self.folder / "bundle")


_toy_in = cache(ToyRewriter)


def toy_rewriter(tmp_path_factory):
    return _toy_in(tmp_path_factory.getbasetemp() / "toy_rewriter")
