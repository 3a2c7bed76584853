import pytest

from fairseq_styleeq.controls.wordings.sentence import TaggedSentence
from fairseq_styleeq.engines.slot.shifts import shifts_of_person, shifts_of_tense
from tests.controls.wordings.tagged import parse


def shifted(propose, tagged):
    norms, tags = parse(tagged)
    return {
        " ".join(shift.get(place, norm) for place, norm in enumerate(norms))
        for shift in propose(TaggedSentence(norms, tags))
    }


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("he/PRP was/VBD proud/JJ of/IN his/PRP$ work/NN", "i was proud of my work"),
        ("she/PRP was/VBD tired/JJ", "we were tired"),
        ("i/PRP 'm/VBP ready/JJ", "he is ready"),
        ("has/VBZ he/PRP hurt/VBN himself/PRP ?", "have i hurt myself ?"),
        ("they/PRP saw/VBD her/PRP and/CC her/PRP$ dog/NN", "they saw me and my dog"),
        ("you/PRP knew/VBD that/IN it/PRP hurt/VBD you/PRP", "we knew that it hurt us"),
    ],
)
def test_a_person_changes_throughout(source, expected):
    assert expected in shifted(shifts_of_person, source)


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("he/PRP walks/VBZ home/RB", "i walks home"),
        ("he/PRP is/VBZ old/JJ and/CC walks/VBZ slowly/RB", "i am old and walks slowly"),
        ("he/PRP was/VBD a/DT sailor/NN", "we were a sailor"),
        ("we/PRP all/DT left/VBD", "i all left"),
        ("he/PRP is/VBZ n't/RB here/RB", "i am n't here"),
        ("birds/NNS sang/VBD as/IN they/PRP flew/VBD", "birds sang as i flew"),
        ("ada/NNP lost/VBD her/PRP$ hat/NN", "ada lost my hat"),
        ("he/PRP left/VBD", "she left"),
        ("i/PRP told/VBD him/PRP", "i told me"),
    ],
)
def test_a_person_does_not_change_where_other_words_would_have_to(source, fault):
    assert fault not in shifted(shifts_of_person, source)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("it/PRP is/VBZ true/JJ that/IN we/PRP can/MD wait/VB", {"it was true that we could wait"}),
        ("i/PRP was/VBD sure/JJ that/IN she/PRP had/VBD gone/VBN", {"i am sure that she has gone"}),
        ("it/PRP was/VBD late/JJ when/WRB he/PRP came/VBD", set()),
        ("it/PRP was/VBD cold/JJ yesterday/NN", set()),
        ("if/IN it/PRP were/VBD so/RB", set()),
    ],
)
def test_the_tense_changes_only_where_helper_verbs_carry_it(source, expected):
    assert shifted(shifts_of_tense, source) == expected
