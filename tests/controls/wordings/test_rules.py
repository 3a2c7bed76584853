import random

import pytest

from fairseq_styleeq.controls.wordings import Inventory
from fairseq_styleeq.controls.wordings.rules import RULES
from tests.controls.wordings.tagged import parse, plain, read_table, rewrites

RULES_ONLY = Inventory.from_files([])
ALTERNATIONS = read_table("alternations.txt")
FAULTS = read_table("faults.txt")
NEVER_WRITTEN_BACK = {"after_subject", "future", "hesitation", "long_clauses", "trailing_phrase"}


@pytest.mark.parametrize(("rule", "one", "other"), ALTERNATIONS, ids=[plain(row[2]) for row in ALTERNATIONS])
def test_a_rule_goes_both_ways_under_the_same_keys(rule, one, other):
    old, new = rewrites(RULES_ONLY, one)[plain(other)]
    assert old.startswith((f"{rule}:", f"{rule}/"))
    if rule in NEVER_WRITTEN_BACK:
        assert new in [slot.wordings[slot.current].key for slot in RULES_ONLY.propose(*parse(other))]
        assert plain(one) not in rewrites(RULES_ONLY, other)
    else:
        assert rewrites(RULES_ONLY, other)[plain(one)] == (new, old)


def test_every_rule_has_an_alternation():
    assert {rule.name for rule in RULES} == {rule for rule, _, _ in ALTERNATIONS}


@pytest.mark.parametrize(("source", "fault"), FAULTS, ids=[fault for _, fault in FAULTS])
def test_a_known_fault_is_not_written(shipped, source, fault):
    assert fault not in rewrites(shipped, source)


def test_two_sentences_together_show_where_an_author_splits():
    first, second = "he/PRP knocked/VBD twice/RB", "but/CC she/PRP was/VBD asleep/JJ ."
    _, split = rewrites(RULES_ONLY, f"{first} , {second}")[plain(f"{first} . {second}")]
    slots = RULES_ONLY.propose(*parse(f"{first} . {second}"))
    assert split in [slot.wordings[slot.current].key for slot in slots]


def test_moved_words_are_given_by_index():
    norms, tags = parse("“ go/VB , ” said/VBD mr./NNP darcy/NNP .")
    (slot,) = RULES_ONLY.propose(norms, tags)
    assert [wording.pieces for wording in slot.wordings] == [(5, 6, 4), (4, 5, 6)]


def test_slots_are_well_formed_on_garbled_sentences():
    chance = random.Random(0)
    sentences = [row.split() for _, *rows in ALTERNATIONS for row in rows]
    keys = {key for rule in RULES for key in rule.keys}
    for _ in range(20_000):
        tokens = []
        for sentence in chance.sample(sentences, chance.randint(1, 3)):
            start = chance.choice([0, chance.randrange(len(sentence))])
            tokens += sentence[start : chance.randint(start, len(sentence))]
        norms, tags = parse(" ".join(tokens))
        for slot in RULES_ONLY.propose(norms, tags):
            assert 0 <= slot.start <= slot.end <= len(norms)
            assert slot.apply(norms, slot.wordings[slot.current]) == norms
            assert slot.wordings[slot.current].writable
            for wording in slot.wordings:
                assert wording.key in keys
                assert all(slot.start <= p < slot.end for p in wording.pieces if isinstance(p, int))


def test_only_slots_that_must_stay_are_left_out_for_speed(shipped):
    def open_ones(slots):
        return [slot for slot in slots if sum(wording.writable for wording in slot.wordings) > 1]

    left_out = 0
    for tagged in (row for _, *rows in ALTERNATIONS for row in rows):
        every, few = (shipped.propose(*parse(tagged), open_only=flag) for flag in (False, True))
        assert open_ones(few) == open_ones(every)
        left_out += len(every) - len(few)
    assert left_out
