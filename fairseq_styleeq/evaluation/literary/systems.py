"""What is evaluated: the modes of a bundle, a checkpoint, and the copy that changes nothing."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.wordlists import LISTED
from fairseq_styleeq.corpora.rows import Row
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.records import Outline
from fairseq_styleeq.engines.request import OPTIONS, Request
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.cache import Cache, digest, fingerprint, package_fingerprint
from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus
from fairseq_styleeq.text.render import Piece, render
from fairseq_styleeq.text.tokens import tokenize, words

if TYPE_CHECKING:
    from fairseq_styleeq.tasks.decoding import CheckpointDecoder

#: The outputs that Table 6 chooses among.
CANDIDATES = 16


class System(Protocol):
    @property
    def name(self) -> str: ...

    def answers(self, rows: Sequence[Row], style: str) -> list[list[str]]:
        """For each row, a list that starts with the one output that a user would get."""


class ControlledSystem(System, Protocol):
    def candidates(self, rows: Sequence[Row], style: str) -> list[list[str]]:
        """Up to `CANDIDATES` outputs for each row, best first."""

    def adjust(self, rows: Sequence[Row], control: str, change: int) -> list[str]:
        """Each row rewritten with `change` added to one control."""


class Copy:
    name = "copy"

    def answers(self, rows: Sequence[Row], style: str) -> list[list[str]]:
        return [[row["text"]] for row in rows]


class BundleModel:
    """A bundle, run as `styleeq transfer` and `styleeq compose` run it. Its manifest says in which ways."""

    given = "word-list counts"

    def __init__(self, name: str, folder: Path, corpus: PreparedCorpus, cache: Cache) -> None:
        self.name, self._cache, self._rewriter = name, cache, Rewriter(folder)
        self._bundle, self._seed = Bundle.open(folder), corpus.seed
        self.fingerprint = fingerprint(folder)
        self._key = [self.fingerprint, package_fingerprint()]
        self.composes = self._serves("compose")
        if not self.composes:  # One that composes can be scored without a style.
            for style in corpus.styles:
                self._check_style(style)

    @property
    def modes(self) -> list["BundleMode"]:
        return [self._mode(mode, mode=mode) for mode in self._bundle.manifest["modes"]]

    @property
    def counting_modes(self) -> list["BundleMode"]:
        """Those that meet counts: free mode as it decodes, and the rewriter by edits."""
        return [
            each
            for each in self.ranking_modes
            if self._serves("counts" if each.request.mode == "free" else "edit")
        ]

    @property
    def ranking_modes(self) -> list["BundleMode"]:
        """Those that write whole sentences, and so have many different outputs to choose among."""
        return [each for each in self.modes if each.request.mode != "faithful"]

    @property
    def sibling_modes(self) -> list["BundleMode"]:
        return [self._mode("siblings", mode="free", siblings=CANDIDATES)] if self._serves("siblings") else []

    def rewrite(self, rows: Sequence[Row], request: Request) -> list[list[str]]:
        if request.style:
            self._check_style(request.style)
        options = {option.name: getattr(request, attribute) for attribute, option in OPTIONS.items()}

        def compute(texts: list[str]) -> list[list[str]]:
            return [[each.output, *each.alternatives] for each in self._rewriter.rewrite(texts, **options)]

        settings = {**asdict(request), "keep": sorted(request.keep)}
        return self._cache.map([self._key, settings], [row["text"] for row in rows], compute)

    def compose(self, texts: Sequence[str]) -> list[str]:
        """Each text rebuilt from its content and word-list counts, without its style."""

        def compute(new: list[str]) -> list[str]:
            return [each.output for each in self._rewriter.compose(map(outline, new), warn=False)]

        return self._cache.map([self._key, "compose"], texts, compute)

    def reconstruct(self, rows: Sequence[Row]) -> list[str]:
        return self.compose([row["text"] for row in rows])

    def _serves(self, request: str) -> bool:
        return request in self._bundle.manifest["requests"]

    def _mode(self, label: str, **options: Any) -> "BundleMode":
        return BundleMode(f"{self.name} {label}", self, Request(seed=self._seed, **options))

    def _check_style(self, style: str) -> None:
        """A rewriter falls back on the shipped styles, which would be scored in this bundle's name."""
        if style.lower() not in map(str.lower, self._bundle.styles):
            raise StyleEQError(
                f"{self._bundle.directory} has no style {style}; name a bundle with the styles of the corpus"
            )


@dataclass(frozen=True)
class BundleMode:
    """A bundle with one set of options."""

    name: str
    model: BundleModel
    request: Request

    def at_strength(self, strength: float) -> "BundleMode":
        return replace(self, request=replace(self.request, strength=strength))

    def answers(self, rows: Sequence[Row], style: str) -> list[list[str]]:
        if self.request.siblings:  # Every sibling is decoded anyway.
            return self.candidates(rows, style)
        return self.model.rewrite(rows, replace(self.request, style=style))

    def candidates(self, rows: Sequence[Row], style: str) -> list[list[str]]:
        return self.model.rewrite(rows, replace(self.request, style=style, n_best=CANDIDATES))

    def adjust(self, rows: Sequence[Row], control: str, change: int) -> list[str]:
        request = replace(self.request, counts={control: f"{change:+}"})
        return [outputs[0] for outputs in self.model.rewrite(rows, request)]


class CheckpointModel:
    """A checkpoint, run as `fairseq-generate` runs it. Counts are enforced only if its model fills gaps."""

    def __init__(self, name: str | None, path: Path, corpus: PreparedCorpus, cache: Cache) -> None:
        self._path, self._corpus, self._cache = path, corpus, cache
        self.fingerprint = fingerprint(path)
        self._key = [self.fingerprint, corpus.fingerprint, package_fingerprint()]
        [description] = cache.map(self._key, ["description"], lambda _: [self._describe()])
        architecture, self.reads_counts, self._enforce = description
        self.name: str = name or architecture
        self.given = "all counts" if self.reads_counts else "style"

    def answers(self, rows: Sequence[Row], style: str) -> list[list[str]]:
        return self.candidates(rows, style)

    def candidates(self, rows: Sequence[Row], style: str) -> list[list[str]]:
        return self._decode(
            style, rows, lambda new: self._decoder.transfer(new, style, CANDIDATES, enforce=self._enforce)
        )

    def adjust(self, rows: Sequence[Row], control: str, change: int) -> list[str]:
        if not change:
            return self.reconstruct(rows)

        def decode(new: list[Row]) -> Any:
            counts = [{control: row["counts"][control] + change} for row in new]
            return self._decoder.reconstruct(new, counts=counts, enforce=self._enforce)

        return [outputs[0] for outputs in self._decode([control, change], rows, decode)]

    def reconstruct(self, rows: Sequence[Row]) -> list[str]:
        decoded = self._decode([], rows, lambda new: self._decoder.reconstruct(new, enforce=self._enforce))
        return [outputs[0] for outputs in decoded]

    def perplexity(self, rows: Sequence[Row]) -> float:
        key = [self._key, "perplexity"]
        return float(self._cache.map(key, [digest(rows)], lambda _: [self._decoder.perplexity(rows)])[0])

    def _decode(
        self, settings: object, rows: Sequence[Row], decode: Callable[[list[Row]], Any]
    ) -> list[list[str]]:
        def compute(new: list[Row]) -> list[list[str]]:
            return [
                [as_prose(tokens, row) for tokens in ranked] or [""]
                for row, ranked in zip(new, decode(new), strict=True)
            ]

        return self._cache.map([self._key, settings], rows, compute)

    def _describe(self) -> tuple[str, bool, bool]:
        model = self._decoder.model
        return self._decoder.architecture, model.reads_counts, model.fills_gaps

    @cached_property
    def _decoder(self) -> "CheckpointDecoder":
        from fairseq_styleeq.export.checkpoints import read_checkpoint
        from fairseq_styleeq.tasks.decoding import CheckpointDecoder

        read_checkpoint(self._path)  # fairseq's loader has no message for a file that is no checkpoint.
        return CheckpointDecoder(self._path, self._corpus.folder / "bin")


def outline(text: str) -> Outline:
    """A sentence's content and word-list counts. The content is in lower case: a capital shows the start."""
    norms = words(text)
    return Outline([norm for norm in norms if norm not in LISTED], count_words(norms))


def as_prose(output: Sequence[str], row: Row) -> str:
    """A checkpoint's tokens spelt and spaced as a bundle's would be, so that judges treat both alike."""
    tokens = tokenize(row["text"])
    pieces: list[Piece] = []
    cursor = 0
    for norm in (norm.replace("<unk>", "unk") for norm in output):
        places = [index for index, token in enumerate(tokens) if token.norm == norm and norm not in LISTED]
        if places:
            cursor = next((index for index in places if index >= cursor), places[-1]) + 1
        pieces.append(cursor - 1 if places else norm)
    common = {token.norm for token, tag in zip(tokens, row["coarse_tags"], strict=True) if tag != "PROPN"}
    return render(pieces, tokens, row["text"], common=common)
