"""What the engine promises whatever its model prefers, on the shipped bundle."""

import re

import pytest

from fairseq_styleeq import Rewriter
from fairseq_styleeq.controls.annotators import find_annotator
from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.wordlists import LISTED, WORD_CONTROLS
from fairseq_styleeq.engines.records import Outline
from fairseq_styleeq.text.tokens import is_word, words

EXAMPLE = "I didn't know why he had come, but his face scared me, so I tried to leave the room."
SENTENCES = [
    EXAMPLE,
    '"We can\'t stay here," Okonkwo said, "and you know it."',
    "She paid $6,171 (a fortune, for her) to McAllister in May 1987; it wasn't enough.",
    "Go.",
    "The theory that they defend is an old one -- and it is false.",
]
STYLES = ("gothic", "philosophy", "scifi")


@pytest.fixture(scope="module")
def rewriter():
    return Rewriter()


def one(rewriter, sentence, **options):
    return rewriter.rewrite([sentence], **{"mode": "faithful"} | options)[0]


def content(text):
    return [norm for norm in words(text) if norm not in LISTED and is_word(norm)]


@pytest.mark.parametrize("mode", ["faithful", "free"])
@pytest.mark.parametrize("name", [control.name for control in WORD_CONTROLS])
def test_every_change_of_a_word_list_count_is_exact(rewriter, mode, name):
    for change in range(-3, 4):
        for rewrite in rewriter.rewrite(SENTENCES, mode=mode, counts={name: f"{change:+}"}):
            before, after = count_words(words(rewrite.source)), count_words(words(rewrite.output))
            if before[name] + change < 0:
                assert rewrite.unmet == (name,)
                continue
            assert (after[name], rewrite.unmet) == (before[name] + change, ()), rewrite
            assert content(rewrite.output) == content(rewrite.source)
            assert rewrite.output.count("(") == rewrite.output.count(")")
            moved = {other for other in before if before[other] != after[other]} - {name}
            if mode == "faithful" and name == "conjunction":
                moved.discard("punctuation")  # a mark may stand in for a conjunction
            assert all(other.startswith("third") and name.startswith("third") for other in moved), rewrite


def test_a_slider_adds_its_word_and_leaves_the_rest(rewriter):
    output = words(one(rewriter, EXAMPLE, counts={"conjunction": "+1"}).output)
    assert any(output[:at] + output[at + 1 :] == words(EXAMPLE) for at in range(len(output)))


@pytest.mark.parametrize(
    ("source", "counts", "output"),
    [
        ("He left, and she stayed.", {"conjunction": 0}, "He left; she stayed."),
        ("He left and she stayed.", {"conjunction": 0}, "He left; she stayed."),
        ("It was a cold and dark night.", {"conjunction": 0}, "It was a cold, dark night."),
        ("He left; she stayed.", {"punctuation": 0}, "He left. She stayed."),
        ("He left, and she stayed.", {"conjunction": 0, "punctuation": 0}, "He left. She stayed."),
        ("I can't go.", {"negation": 0}, "I can go."),
    ],
)
def test_removing_a_joint_leaves_no_splice(rewriter, source, counts, output):
    assert one(rewriter, source, counts=counts).output == output


@pytest.mark.parametrize("mode", ["faithful", "free"])
@pytest.mark.parametrize(
    ("counts", "unmet"),
    [({"third_person": 0, "third_male": 2}, "third_person"), ({"determiner": 900}, "determiner")],
)
def test_what_cannot_be_met_is_named(rewriter, mode, counts, unmet):
    assert one(rewriter, EXAMPLE, mode=mode, counts=counts).unmet == (unmet,)


@pytest.mark.parametrize("mode", ["faithful", "free"])
@pytest.mark.parametrize("style", STYLES)
def test_names_and_numbers_keep_their_spelling(rewriter, mode, style):
    output = " ".join(each.output for each in rewriter.rewrite(SENTENCES, to=style, mode=mode, strength=1))
    assert all(fact in output for fact in ("Okonkwo", "$6,171", "McAllister", "May", "1987"))
    assert not re.search(r"\b(\w+) \1\b|\ba [aeio]", output)


@pytest.mark.parametrize("mode", ["faithful", "free"])
def test_an_answer_does_not_depend_on_its_batch(rewriter, mode):
    options = {"to": "gothic", "mode": mode, "n_best": 3}
    assert rewriter.rewrite(SENTENCES, **options) == [
        rewriter.rewrite([each], **options)[0] for each in SENTENCES
    ]


@pytest.mark.parametrize("options", [{}, {"mode": "free"}, {"mode": "free", "siblings": 16}])
def test_alternatives_are_distinct(rewriter, options):
    rewrite = one(rewriter, EXAMPLE, to="gothic", n_best=4, **options)
    assert len({rewrite.output, *rewrite.alternatives}) == 4


def test_strength_runs_from_the_source_to_more_change(rewriter):
    outputs = [one(rewriter, EXAMPLE, to="gothic", strength=strength).output for strength in (0, 0.3, 1)]
    new_words = [len(set(words(output)) - set(words(EXAMPLE))) for output in outputs]
    assert outputs[0] == EXAMPLE and new_words[1] <= new_words[2] and new_words[2] >= 3


def test_free_mode_keeps_negation_and_pronouns_when_asked(rewriter):
    def kept(text):
        return [norm for norm in words(text) if re.search("negation|person|third", LISTED.get(norm, ""))]

    options = {"to": "philosophy", "mode": "free", "strength": 1, "keep": "negation,pronouns"}
    for rewrite in rewriter.rewrite(SENTENCES, **options):
        assert kept(rewrite.output) == kept(rewrite.source)


@pytest.mark.parametrize("mode", ["faithful", "free"])
def test_a_term_to_keep_stays(rewriter, mode):
    output = one(
        rewriter, EXAMPLE, to="gothic", mode=mode, strength=1, keep_words=("his face scared me",)
    ).output
    assert "his face scared me" in output and output != EXAMPLE


def test_a_choice_puts_the_sources_wording_back(rewriter):
    rewrite = one(rewriter, "His face scared me.", to="gothic", strength=1, choices=True)
    assert "scared" not in rewrite.output
    assert any("scared" in choice.wordings for choice in rewrite.choices)


@pytest.mark.parametrize(
    ("name", "source"),
    [("advp", "He opened the door."), ("sbar", "The ideas derived from experience are few.")],
)
def test_a_parse_count_moves(rewriter, name, source):
    if find_annotator() is None:
        pytest.skip("needs spaCy's en_core_web_sm")
    rewrite = one(rewriter, source, counts={name: "+1"})
    assert (rewrite.counts[name], rewrite.unmet) == (1, ())


def test_compose_writes_prose(rewriter):
    counts = count_words(["the", "the"])
    (rewrite,) = rewriter.compose([Outline(["stranger", "opened", "door"], counts)])
    assert rewrite.output == "The stranger opened the door."


def test_free_mode_moves_a_pronoun_with_all_its_forms(rewriter):
    rewrite = one(rewriter, "He blamed himself for his fears.", to="gothic", mode="free", n_best=4)
    assert "I blamed myself for my fears." in (rewrite.output, *rewrite.alternatives)
