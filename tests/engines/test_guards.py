import pytest

from fairseq_styleeq.engines.guards import Guards, Reading
from fairseq_styleeq.engines.request import Request


def broken(source, output, *, vouches=False, edit=None, **options):
    request = Request(**{"style": "kjv", "mode": "rewrite"} | options)
    return Guards(request, vouches=vouches, edit=edit).broken(Reading(source), Reading(output))


@pytest.mark.parametrize(
    ("guard", "source", "output"),
    [
        ("quantities", "Please reply by 5 May.", "Please reply by May."),
        ("quantities", "The city has two million people.", "The city hath two people."),
        ("quantities", "She is twenty-three.", "She is twenty."),
        ("quantities", "It costs $5.", "It costs 5."),
        ("quantities", "Cut 3 of the 4 ropes.", "Cut 4 of the 3 ropes."),
        ("quantities", "See cf. Fig. 3.", "See cf: Fig. 3."),
        ("quantities", "Write to ann@x.org now.", "Write to ann@y.org now."),
        ("quantities", "He said 你好 to me.", "He said 你 to me."),
        ("names", "Please reply by 5 May.", "Please reply by 5."),
        ("names", "Will Smith has met Grace.", "And Smith hath met Grace."),
        ("names", "Maybe Baby was a hit.", "Perhaps Baby was a hit."),
        ("names", "My favourite film is Don't Look Up.", "My favourite film is Do Not Look Up."),
        ("names", "She read Lord of the Flies.", "She read Lord of Flies."),
        ("names", "Okonkwo left.", "Okonko left."),
        ("names", "The city has many people.", "The city hath many people of Israel."),
        ("roles", "Then Tom hit Maya.", "Then Maya hit Tom."),
        ("negation", "Emma doesn't love him any more.", "Emma loveth him any more."),
        ("negation", "He never came.", "He came."),
        ("negation", "She left without a coat.", "She left with a coat."),
        ("negation", "Neither dog barked.", "Each dog barked."),
        ("negation", "He came.", "He came not."),
        ("negation", "She did not stay, but he went home.", "She did stay, but he went not home."),
        ("negation", "Eat no bread, nor drink water.", "Eat no bread, and drink water."),
        ("conditions", "Unless you pay, we will cancel.", "If thou pay, we will cancel."),
        ("conditions", "If it rains, we stay.", "It raineth, and we stay."),
        ("persons", "I am tired.", "Am tired."),
        ("persons", "He blamed himself.", "I blamed myself."),
        ("persons", "She was told.", "She was told by him."),
        ("hearer", "You are late.", "Ye are late."),
        ("hearer", "You left your coat.", "Thou didst leave your coat."),
        ("quantities", "It fell to -5 today.", "It fell to 5 today."),
        ("roles", "Bill paid Tom.", "Tom paid Bill."),
        ("roles", "She blamed him.", "He blamed her."),
        ("agent", "The dog was bitten by the man.", "The dog bit the man."),
        ("persons", "They left early.", "It left early."),
        ("conditions", "If it rains, we stay.", "Though it rains, we stay."),
        (
            "conditions",
            "If it rains we stay, and if it snows we go.",
            "If it rains we stay; it snows, we go.",
        ),
        ("lost word", "He hardly slept.", "He never slept."),
        ("lost word", "He never smokes.", "He smokes not."),
        ("question", "Is it late?", "It is late."),
        ("paired marks", '"Go," he said.', "Go, he said."),
        ("paired marks", "It is (mostly) done.", "It is mostly done."),
        ("paired marks", "As agreed....we go.", "As agreed......we go."),
        ("speaker", '"Go home," she said, "now."', '"Go," she said, "home now."'),
        ("ending", "It was late.", "It was late,"),
        ("ending", "It was in 17--.", "It was in 17."),
        ("dropped clause", "The rain stopped, the wind fell, and birds sang loudly.", "The rain stopped."),
        ("dropped verb", "She is afraid of dogs.", "She afraid of dogs."),
        ("invented clause", "It rained.", "It rained, and great floods covered every field."),
        ("repetition", "The door was open.", "The door was was open."),
        ("repetition", "He ran to the gate at once.", "He ran to the gate, to the gate at once."),
        ("lost word", "Rinse the lentils.", "Boil the lentils."),
        ("lost word", "Take 2 tablets.", "Take 2 tables."),
        ("lost word", "You may pay today.", "Thou must pay today."),
        ("lost word", "We left before the storm.", "We left after the storm."),
        ("invented word", "The door was open.", "The rusty door was open."),
    ],
)
def test_a_fault_is_named(guard, source, output):
    assert broken(source, output) == guard


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("Emma doesn't love him any more.", "Emma loveth him no more."),
        ("Unless you pay, we will cancel the order.", "Except thou pay, we will cancel the order."),
        ("If it rains, we will stay.", "Should it rain, we shall remain."),
        ("I can't come on Tuesday.", "I am unable to come upon Tuesday."),
        ("Please send the file.", "Send the file, I pray thee."),
        ("You both are late.", "Ye both are late."),
        ("Your greatness Hath not been used to fear.", "Your greatness Has not been used to fear."),
        ("Let's go.", "Let us go."),
        ("Maybe it's Tom's.", "Perhaps it is Tom's."),
        ("When Maya came, we left.", "When Maya came, we departed."),
        ("She didn't eat or sleep.", "She neither did eat nor sleep."),
        ('"I\'m scared," Danny said.', '"I am afraid," said Danny.'),
        ("And he said, Let there be light.", "And he said, let there be light."),
    ],
)
def test_a_good_rewrite_passes(source, output):
    assert broken(source, output) is None


def test_words_go_unchecked_where_the_lexicon_cannot_judge():
    source, output = "The door was open.", "The hatch was agape."
    assert broken(source, output) == "lost word"
    assert broken(source, output, style="pirate") is broken(source, output, vouches=True) is None


def test_what_the_user_keeps_stays_as_it_is():
    assert broken("I can't come.", "I am unable to come.", keep="negation") == "kept negation"
    assert broken("I can't come.", "I cannot come.", keep="negation") is None
    assert broken("You came.", "Thou camest.", keep="pronouns") == "kept pronouns"
    assert broken("I am scared.", "I am afraid.", keep_words="Scared") == "kept word"


def test_setting_negation_may_change_that_and_nothing_else():
    assert broken("I can't go.", "I can go.", edit="negation") is None
    assert broken("I can't go.", "He can go.", edit="negation") == "persons"


@pytest.mark.parametrize(
    ("guard", "edit", "source", "output"),
    [
        ("manner", "conjunction", "It was not late, and we left.", "It wasn't late; we left."),
        ("cut", "words", "It is a mix that is half sand.", "It is a mix half sand."),
        ("fragment", "words", "She may walk, drive and then sleep.", "She may walk, drive. Then sleep."),
        ("fragment", "words", "A poll -- of boys -- it ran.", "A poll -- of boys. It ran."),
        (None, "words", "She may walk, but her dogs sleep.", "She may walk. But her dogs sleep."),
        (None, "words", "It is rare, but in June it rains.", "It is rare. But in June it rains."),
        ("fragment", "words", "Why help men who are rich?", "Why help men. They are rich?"),
        ("contrast", "sbar", "We ate and we left.", "Although we ate, we left."),
        (None, "sbar", "We ate, but we left.", "Although we ate, we left."),
        ("cause", "conjunction", "It is old and has a mill.", "It is old and so has a mill."),
        ("comma", "punctuation", "She bought apples, pears and figs.", "She bought apples pears and figs."),
        ("passive", "helper_verb", "It is sad that it was cut.", "It is sad that it cut."),
        ("passive", "passive", "It was cut by them.", "It cut by them."),
        ("agent", "passive", "Then Tom was hit by Maya.", "Then Tom hit Maya."),
    ],
)
def test_an_edit_does_only_what_it_is_for(guard, edit, source, output):
    assert broken(source, output, edit=edit) == guard


@pytest.mark.parametrize("source", ["It rained, and we left.", "After the rain, we left."])
def test_a_comma_that_is_a_matter_of_taste_may_come_and_go(source):
    without = source.replace(",", "")
    assert broken(source, without, edit="punctuation") is broken(without, source, edit="punctuation") is None
