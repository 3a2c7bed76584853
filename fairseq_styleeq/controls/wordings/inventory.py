"""The inventory: sets from data files and rules in code, behind one `propose`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any

from fairseq_styleeq.controls.wordings.rules import RULES, apply_rules
from fairseq_styleeq.controls.wordings.sentence import TaggedSentence
from fairseq_styleeq.controls.wordings.sets import SetIndex, WordSet
from fairseq_styleeq.controls.wordings.slots import Pieces, Slot, Wording
from fairseq_styleeq.errors import StyleEQError

FORMAT_VERSION = 1


def shipped_files() -> list[Path]:
    """Return the data files that come with the package."""
    return sorted((Path(__file__).parent / "data").glob("*.txt"))


class Inventory:
    """Every interchangeable wording that a model chooses among.

    Args:
        sets: The inflected sets.
        rule_keys: The keys of the rules to use. A stored inventory keeps its own, so that a rule added later
            proposes nothing to a model that never learned it. The key of a rule that has gone holds its
            place among the model's weights, and is never proposed.
    """

    def __init__(self, sets: Iterable[WordSet], rule_keys: Iterable[str]) -> None:
        self.sets = tuple(sets)
        self._rule_keys = tuple(rule_keys)
        self._known = frozenset(self._rule_keys)
        self._index = SetIndex(self.sets)

    @classmethod
    def from_files(cls, paths: Iterable[str | Path] | None = None) -> Inventory:
        """Read and inflect the sets in `paths` (by default the shipped ones), and add all rules."""
        from fairseq_styleeq.controls.wordings.reading import read_sets

        files = shipped_files() if paths is None else [Path(path) for path in paths]
        sets = [word_set for path in files for word_set in read_sets(path)]
        return cls(sets, dict.fromkeys(key for rule in RULES for key in rule.keys))

    def to_json(self) -> dict[str, Any]:
        """Return the inventory as plain lists and dicts, for a checkpoint or a bundle."""
        sets = [list(word_set) for word_set in self.sets]
        return {"version": FORMAT_VERSION, "sets": sets, "rule_keys": list(self._rule_keys)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Inventory:
        """Rebuild an inventory from what `to_json` returned."""
        try:
            if stored["version"] != FORMAT_VERSION:
                raise StyleEQError(
                    f"the model's wordings have format {stored['version']!r}, not {FORMAT_VERSION};"
                    " use the release that made the model, or train it again"
                )
            return cls((WordSet(*fields) for fields in stored["sets"]), stored["rule_keys"])
        except (KeyError, TypeError, AttributeError) as error:
            raise StyleEQError(f"the model's wordings are damaged ({error!r}); export it again") from error

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The key of every wording, once each, in an order that storing preserves."""
        set_keys = (
            word_set.key(tag, member)
            for word_set in self.sets
            for tag, members in word_set.forms.items()
            for member in members
        )
        return tuple(dict.fromkeys([*self._rule_keys, *set_keys]))

    def is_from_set(self, wording: Wording) -> bool:
        """Tell a member of a set, which is new words alone, from a rule's option."""
        return wording.key not in self._known

    def propose(self, norms: Sequence[str], tags: Sequence[str], *, open_only: bool = False) -> list[Slot]:
        """Return the slots of a sentence, in order of start and end. They may be empty, and may overlap.

        `open_only` saves time by leaving out slots that count in training but can only stay as they are.
        """
        if len(norms) != len(tags):
            raise StyleEQError(
                f"got {len(norms)} words and {len(tags)} tags; give one Penn tag for each word"
            )
        sentence = TaggedSentence(norms, tags)
        slots = self._index.find(sentence, open_only=open_only)
        for slot in apply_rules(sentence, open_only=open_only):
            if self._known.issuperset([wording.key for wording in slot.wordings]):
                slots.append(slot)
        slots.sort(key=attrgetter("start", "end"))
        return [_bar_doubled_words(slot, sentence) for slot in slots]


def _bar_doubled_words(slot: Slot, sentence: TaggedSentence) -> Slot:
    """Make unwritable the wordings that would repeat a neighbour, as in "that that"."""
    words = sentence.words
    left, right = words[slot.start - 1], words[slot.end]

    def doubles(pieces: Pieces) -> bool:
        if not pieces:
            return left == right
        first, last = pieces[0], pieces[-1]
        first = words[first] if isinstance(first, int) else first
        last = words[last] if isinstance(last, int) else last
        return first == left or last == right

    return slot.barring(doubles)
