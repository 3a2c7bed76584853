"""Rules for optional words, punctuation and word order, a module to a theme."""

from __future__ import annotations

from collections.abc import Iterator

from fairseq_styleeq.controls.wordings.rules import (
    adjectives,
    adverbials,
    adverbs,
    auxiliaries,
    closing_commas,
    contractions,
    inner_commas,
    inversion,
    joins,
    marks,
    opening_commas,
    optional,
    order,
    relatives,
)
from fairseq_styleeq.controls.wordings.rules.rule import Rule
from fairseq_styleeq.controls.wordings.sentence import NAMES, TaggedSentence
from fairseq_styleeq.controls.wordings.slots import Slot

_THEMES = (
    adjectives,
    adverbials,
    adverbs,
    auxiliaries,
    closing_commas,
    contractions,
    inner_commas,
    inversion,
    joins,
    marks,
    opening_commas,
    optional,
    order,
    relatives,
)
RULES = tuple(found for theme in _THEMES for found in vars(theme).values() if isinstance(found, Rule))

_BY_TRIGGER = {
    trigger: tuple(rule for rule in RULES if trigger in rule.triggers)
    for trigger in frozenset().union(*(rule.triggers for rule in RULES))
}


def apply_rules(sentence: TaggedSentence, *, open_only: bool) -> Iterator[Slot]:
    """Try at each token the rules that its word or tag triggers. A word in a name triggers none."""
    for at in range(sentence.length):
        word, tag = sentence.words[at], sentence.tags[at]
        rules = () if tag in NAMES else _BY_TRIGGER.get(word, ())
        if tag in _BY_TRIGGER and tag.isupper():  # the tag of a punctuation mark may be the mark itself
            rules += _BY_TRIGGER[tag]
        for rule in rules:
            choice = rule.find(sentence, at)
            if choice is not None and (slot := rule.slot(choice, sentence, open_only=open_only)) is not None:
                yield slot
