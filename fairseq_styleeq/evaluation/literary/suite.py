"""The measures by name: which systems each one runs, and on how many sentences."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from fairseq_styleeq.evaluation.cache import Cache
from fairseq_styleeq.evaluation.literary.classifiers import accuracy_table
from fairseq_styleeq.evaluation.literary.control_response import control_sections
from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus, size_table
from fairseq_styleeq.evaluation.literary.examples import examples_table
from fairseq_styleeq.evaluation.literary.judges import Judges
from fairseq_styleeq.evaluation.literary.quality import oracle_picks, quality_table, strength_curve
from fairseq_styleeq.evaluation.literary.reconstruction import outside_table, reconstruction_table
from fairseq_styleeq.evaluation.literary.style_accuracy import first_answer_table, selection_table
from fairseq_styleeq.evaluation.literary.systems import (
    BundleMode,
    BundleModel,
    CheckpointModel,
    ControlledSystem,
    Copy,
)
from fairseq_styleeq.evaluation.literary.transfers import RankedTransfer, Rewriting, transfer_all
from fairseq_styleeq.evaluation.report import Section


@dataclass(frozen=True)
class Suite:
    """Each name in `measures.MEASURES` is a method here, which returns that measure's part of the report."""

    data: PreparedCorpus
    cache: Cache
    judges: Judges
    bundles: Sequence[BundleModel]
    checkpoints: Sequence[CheckpointModel]
    sizes: Mapping[str, int]
    strengths: Sequence[float]
    outside_texts: Sequence[str] = ()

    def run(self, measure: str) -> list[Section]:
        method: Callable[[], list[Section]] = getattr(self, measure)
        return method()

    def corpus(self) -> list[Section]:
        return [size_table(self.data, self.cache)]

    def classifiers(self) -> list[Section]:
        return [accuracy_table(self.data, self.cache, size=self.sizes["classifiers"])]

    def reconstruction(self) -> list[Section]:
        sample = self.data.sample(self.sizes["reconstruction"])
        return [reconstruction_table(self._composers, self.checkpoints, sample)]

    def outside(self) -> list[Section]:
        return [outside_table(self._composers, self.outside_texts)] if self.outside_texts else []

    def controls(self) -> list[Section]:
        systems: list[ControlledSystem] = [
            *(mode for bundle in self.bundles for mode in bundle.counting_modes),
            *(each for each in self.checkpoints if each.reads_counts),
        ]
        sample = self.data.sample(self.sizes["controls"])
        return [section for system in systems for section in control_sections(system, sample, self.judges)]

    def selection(self) -> list[Section]:
        systems = [*self._ranking_modes, *self._paper_systems]
        return [selection_table(systems, self.data, self.judges, size=self.sizes["selection"])]

    def style(self) -> list[Section]:
        return [first_answer_table([Copy(), *self._modes], self.data, self.judges, size=self.sizes["style"])]

    def quality(self) -> list[Section]:
        size = self.sizes["quality"]
        transfers = {Copy.name: self._across(Copy().answers, size)}
        transfers |= {mode.name: self._across(mode.answers, size) for mode in self._modes}
        # The other rows need all the candidates of a sentence, so they stay within Table 6's sample.
        size = min(size, self.sizes["selection"])
        for mode in self._ranking_modes:
            transfers[f"{mode.name}, oracle"] = oracle_picks(self._across(mode.candidates, size), self.judges)
        transfers |= {system.name: self._across(system.answers, size) for system in self._paper_systems}
        return [quality_table(transfers, self.judges)]

    def strength(self) -> list[Section]:
        sections = []
        for mode in self._modes:
            size = self.sizes["strength"]
            transfers = {each: self._across(mode.at_strength(each).answers, size) for each in self.strengths}
            sections += strength_curve(mode.name, transfers, self.judges)
        return sections

    def examples(self) -> list[Section]:
        return [examples_table([*self._modes, *self.checkpoints], self.data, size=self.sizes["examples"])]

    @property
    def _modes(self) -> list[BundleMode]:
        return [mode for bundle in self.bundles for mode in bundle.modes]

    @property
    def _ranking_modes(self) -> list[BundleMode]:
        return [mode for bundle in self.bundles for mode in bundle.ranking_modes]

    @property
    def _composers(self) -> list[BundleModel]:
        return [bundle for bundle in self.bundles if bundle.composes]

    @property
    def _paper_systems(self) -> list[ControlledSystem]:
        """The systems that transfer as the paper does: by siblings, or by one wide beam."""
        return [*(mode for bundle in self.bundles for mode in bundle.sibling_modes), *self.checkpoints]

    def _across(self, rewriting: Rewriting, size: int) -> list[RankedTransfer]:
        return transfer_all(rewriting, self.data.sample(size), self.data.styles, across_only=True)
