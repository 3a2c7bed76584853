"""Outputs that the copy model's search passes over in every mode: those that lose, invent or repeat.

This knows how each version spells its names and numbers, and is part of the method whose BLEU is reported.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

_UNITS = (
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
)
_NUMBERS = (
    f"{_UNITS} eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand"
)
_IRREGULAR = {"second": "two", "third": "three", "fifth": "five", "eighth": "eight", "ninth": "nine"}
#: Each form of a number word, with its plain one.
_NUMBER_FORMS = {
    form: number
    for number in _NUMBERS.split()
    for form in (number, f"{number}s", f"{number}th", f"{number}fold", f"{number[:-1]}ieth")
} | {**_IRREGULAR, "twelfth": "twelve", "twain": "two", "twice": "two", "thrice": "three"}

#: Versions exchange these for "the Lord" and back, so they do not count as names.
_DIVINE_NAMES = frozenset({"Jehovah", "Yahweh", "Jah", "Yah", "LORD", "GOD", "I", "O"})
#: BBE's files wrap the headings of Psalms in "&lt;" and "&gt;", and the model has learned that too.
_ENTITIES = frozenset({"lt", "gt"})
_USUAL_SHARE = (
    0.4  # a style has its own spelling of a name that it uses less than this, against the keenest style
)
_SHORTEST_SHARE, _LONGEST_SHARE, _LENGTH_SLACK = 0.6, 1.6, 4
_REPEATED_RUN = 4
#: On the development books these leave six verses in seven readable, and one modern sentence in seven.
_FAMILIAR_USES, _MOST_RARE_SHARE = 100, 0.1


@dataclass(frozen=True)
class KnownWords:
    """The words that a model has read, as one target style sees them.

    Attributes:
        counts: how often each word, as spelt, was in the training texts of each style.
        style: the target's place in those counts. A style that was learned later lies beyond them.
        learned: the words of the pairs that such a style was learned from.
    """

    counts: Mapping[str, Sequence[int]]
    style: int
    learned: frozenset[str] = frozenset()

    def knows(self, word: str, *, opens_clause: bool = True) -> bool:
        """Whether the model has read `word`. A capital says nothing only where a clause may open."""
        forms = (word, word[0].lower() + word[1:]) if opens_clause else (word,)
        return any(form in self.counts or form in self.learned for form in forms)

    def can_read(self, words: Sequence[str]) -> bool:
        """Whether nearly all of a text's `words`, its names apart, were common in training."""
        common = [word for at, word in enumerate(words) if word.islower() or not at]
        rare = [
            word
            for word in common
            if max(sum(self.counts.get(form, ())) for form in (word, word.lower())) < _FAMILIAR_USES
        ]
        return len(rare) <= _MOST_RARE_SHARE * len(common)

    def is_name(self, word: str) -> bool:
        """Whether `word` is one that the texts never write without its capital."""
        is_common = word.lower() in self.counts or word.lower() in self.learned
        return word[0].isupper() and not is_common and word not in _DIVINE_NAMES

    def is_usual(self, name: str) -> bool:
        """Whether the style spells a name this way. Douay-Rheims has Elias and Noe, for example."""
        counts = self.counts.get(name, ())
        return self.style >= len(counts) or counts[self.style] >= _USUAL_SHARE * max(counts)


def find_faults(source: Sequence[str], output: Sequence[str], known: KnownWords) -> list[str]:
    """The names of the checks that `output` fails. Both are given as their words."""
    lost, gained = set(source) - set(output), set(output) - set(source)
    lost_names = [word for word in lost if known.is_name(word)]
    checks = {
        "name lost": any(map(known.is_usual, lost_names)),
        "name invented": sum(map(known.is_name, gained)) > len(lost_names),
        "word invented": not all(map(known.knows, gained)) or bool(gained & _ENTITIES),
        "number changed": _changes_number(source, output),
        "cut off": len(output) < _SHORTEST_SHARE * (len(source) - _LENGTH_SLACK / 2),
        "too long": len(output) > _LONGEST_SHARE * len(source) + _LENGTH_SLACK,
        "repeated": _repeats(output, _REPEATED_RUN) > _repeats(source, 2)
        or _stutters(output) > _stutters(source),
    }
    return [name for name, broken in checks.items() if broken]


def _changes_number(source: Sequence[str], output: Sequence[str]) -> bool:
    sides = [" ".join(words).lower().replace("-", " ") for words in (source, output)]
    before, after = (
        {_NUMBER_FORMS[part] for part in side.split() if part in _NUMBER_FORMS} for side in sides
    )
    if any("score" in side for side in sides):  # threescore and ten is seventy
        return False
    return bool(before - after or after - before - {"two"})  # "both" and "a pair" may become "two"


def _repeats(words: Sequence[str], length: int) -> int:
    """How many runs of `length` words have come before."""
    lowered = [word.lower() for word in words]
    runs = Counter(tuple(lowered[start : start + length]) for start in range(len(words) - length + 1))
    return runs.total() - len(runs)


def _stutters(words: Sequence[str]) -> int:
    """Doubled words. The short ones can be English: "that that", "had had", "to you, you shall"."""
    return sum(first == second and len(first) > len("that") for first, second in pairwise(words))
