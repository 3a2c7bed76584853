"""Find the members of inflected sets in a sentence."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from fairseq_styleeq.controls.wordings.conditions import Condition, parse_condition
from fairseq_styleeq.controls.wordings.sentence import (
    BE,
    DO,
    HAVE,
    MODALS,
    NAMES,
    NOUNS,
    STRONG_MARKS,
    TaggedSentence,
    wordset,
)
from fairseq_styleeq.controls.wordings.slots import Slot, Wording

NEVER_WRITTEN = "~"
NEVER_REPLACED = "^"

_MARKS = NEVER_WRITTEN + NEVER_REPLACED
_ARTICLES = wordset("a an the")
_BEFORE_PARTICIPLE = BE | HAVE | wordset("'s 'd")
_BEFORE_INFINITIVE = MODALS | DO | wordset("to 'd")
_SAME_IN_THE_PAST = wordset(
    "put set let cut shut quit read hit hurt cast burst spread split thrust beat bid shed rid"
)


class WordSet(NamedTuple):
    """One line of a data file, inflected.

    Attributes:
        name: The first member, which names the set in keys.
        forms: For each Penn tag ("" for a phrase), the members in that form, with their marks.
        conditions: As written in the file.
    """

    name: str
    forms: dict[str, list[str]]
    conditions: list[str]

    def key(self, tag: str, member: str) -> str:
        form = "VB" if tag == "VBP" else tag
        return f"{self.name}/{form}:{member.lstrip(_MARKS)}"


class _Entry(NamedTuple):
    """A member that is ready to be matched."""

    number: int  # of its set
    tag: str
    words: list[str]
    conditions: tuple[Condition, ...]
    wordings: tuple[Wording, ...]
    current: int
    is_replaceable: bool


class SetIndex:
    """Sets by the first two words of each member. Entries are built when their words are first met."""

    def __init__(self, sets: Sequence[WordSet]) -> None:
        self._sets = sets
        self._places: dict[str, dict[str, list[tuple[int, str, int]]]] = {}
        self._entries: dict[tuple[str, str, str], list[_Entry]] = {}
        self._entry = cache(self._make_entry)
        for number, word_set in enumerate(sets):
            for tag, members in word_set.forms.items():
                for position, member in enumerate(members):
                    first, _, rest = member.lstrip(_MARKS).partition(" ")
                    by_second = self._places.setdefault(first, {})
                    by_second.setdefault(rest.partition(" ")[0], []).append((number, tag, position))

    def find(self, sentence: TaggedSentence, *, open_only: bool) -> list[Slot]:
        """Return a slot for each member in `sentence`; within a set, the first and longest match wins.

        A content word that the sentence already has is not written again: "usual and customary" keeps both.
        """
        words, tags, slots = sentence.words, sentence.tags, []
        present = set(zip(words))
        matched_to: dict[int, int] = {}
        for start in range(sentence.length):
            by_second = self._places.get(words[start])
            if by_second is None:
                continue
            second = words[start + 1] if words[start + 1] in by_second else ""
            entries = self._entries_of(words[start], second, tags[start])
            for number, tag, member, conditions, wordings, current, is_replaceable in entries:
                end = start + len(member)
                if end > start + 2 and words[start:end] != member:
                    continue
                if matched_to.get(number, 0) > start or (tag and not _has_form(sentence, start, end, tag)):
                    continue
                matched_to[number] = end
                if open_only and not is_replaceable:
                    continue
                for condition in conditions:
                    if not condition.holds(sentence, start, end):
                        break
                else:
                    if not _is_in_name(sentence, start, end) and not _answers_as(sentence, start):
                        slot = Slot(start, end, wordings, current)
                        slots.append(slot.barring(present.__contains__) if tag else slot)
        return slots

    def _entries_of(self, first: str, second: str, tag: str) -> list[_Entry]:
        """Return the members that begin with these two words or are the first alone, longest first.

        `tag` is the first word's, which a member that is one inflected word must have.
        """
        entries = self._entries.get((first, second, tag))
        if entries is None:
            by_second = self._places[first]
            places = [place for place in by_second.get("", ()) if place[1] in ("", tag)]
            places = [*by_second[second], *places] if second else places
            entries = sorted((self._entry(*place) for place in places), key=lambda entry: -len(entry.words))
            self._entries[first, second, tag] = entries
        return entries

    def _make_entry(self, number: int, tag: str, current: int) -> _Entry:
        word_set = self._sets[number]
        members = word_set.forms[tag]
        replaceable = not members[current].startswith(NEVER_REPLACED)
        wordings = tuple(
            Wording(
                word_set.key(tag, member),
                tuple(member.lstrip(_MARKS).split()),
                position == current or (replaceable and not member.startswith(NEVER_WRITTEN)),
            )
            for position, member in enumerate(members)
        )
        conditions = tuple(parse_condition(condition) for condition in word_set.conditions)
        own = members[current].lstrip(_MARKS).split()
        return _Entry(
            number, tag, own, conditions, wordings, current, sum(each.writable for each in wordings) > 1
        )


def _has_form(sentence: TaggedSentence, start: int, end: int, tag: str) -> bool:
    """Tell whether the words ``start:end`` are used as `tag`, outside compounds and phrasal verbs."""
    tags, before = sentence.tags, sentence.words[start - 1]
    if tag == "RB":
        return end > start + 1 or tags[start] == tag
    if tag not in tags[start:end]:
        return False
    if tag.startswith("NN"):
        return tags[end - 1] == tag and tags[end] not in NOUNS and tags[start - 1] not in NOUNS
    if tag.startswith("JJ"):
        as_noun = before == "the" and tags[end] not in (*NOUNS, "JJ", "CC")  # "the wicked"
        return tags[end] not in NAMES and not as_noun
    as_adjective = before in _ARTICLES or tags[start - 1] in ("PRP$", "POS")  # "the surrounding water"
    return tags[start] == tag and tags[end] != "RP" and not as_adjective and _tense_is_sure(sentence, start)


def _answers_as(sentence: TaggedSentence, at: int) -> bool:
    """Tell whether `at` is the "so" of "as the tree falls, so it lies", which states no result."""
    if sentence.words[at] != "so" or sentence.words[at - 1] not in (",", ";"):
        return False
    first = sentence.stretch_start(at - 1, STRONG_MARKS)
    return "as" in sentence.words[first : first + 2]


def _is_in_name(sentence: TaggedSentence, start: int, end: int) -> bool:
    tags = sentence.tags
    return sentence.has_tag(start, end, NAMES) or (tags[start - 1] in NAMES and tags[end] in NAMES)


def _tense_is_sure(sentence: TaggedSentence, at: int) -> bool:
    """Check a verb's tag against its auxiliary: a tagger's slip would write "he begun" or change tense."""
    tag, before = sentence.tags[at], sentence.words[sentence.before_adverbs(at)]
    if tag == "VBN":
        return before in _BEFORE_PARTICIPLE or sentence.words[at + 1] == "by"
    if before in _BEFORE_PARTICIPLE and tag == "VBD":
        return False
    if sentence.words[at] in _SAME_IN_THE_PAST:
        return before in (("he", "she") if tag == "VBD" else _BEFORE_INFINITIVE)
    return True
