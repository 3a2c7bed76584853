from random import Random

from fairseq_styleeq.corpora.criticism import Lesson, learn_critic
from fairseq_styleeq.corpora.prose_recipe import Correction
from fairseq_styleeq.corpora.rewriting import Pair
from fairseq_styleeq.engines.rewriter.signs import read_signs

SOURCE = "She saw the {} by the door."


def correction(chance):
    """The verb's change is always right, and a change of the noun always wrong."""
    noun, other = ("".join(chance.choices("bdfklmnprt", k=6)) for _ in range(2))
    target = f"She beheld the {noun} by the door."
    if chance.random() < 0.5:
        return Correction("gothic", "3", "good", SOURCE.format(noun), "", target)
    return Correction("gothic", "3", "broken", SOURCE.format(noun), target.replace(noun, other), target)


def test_only_a_move_that_was_corrected_is_a_suspect():
    drafted = ("She beheld the jag by the door.", "She beheld the jug by the door.")
    lessons = [
        Lesson.of(Correction("gothic", "3", each, SOURCE.format("jug"), *drafted))
        for each in ("broken", "faint")
    ]
    assert [lesson.suspects for lesson in lessons] == [[False, True], [False, False]]


def test_the_critic_blames_a_new_move_of_the_kind_that_was_corrected():
    chance = Random(0)
    corrections = [correction(chance) for _ in range(1000)]
    correct = [Pair(each.style, each.source, each.target) for each in corrections]
    critic = learn_critic(corrections, correct, ["gothic"])
    moves = read_signs("gothic", SOURCE.format("jug"), "She beheld the jag by the door.")
    known, new = critic.risks("gothic", moves)
    assert known < 0.1 and new > 1
