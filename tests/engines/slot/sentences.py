"""The shipped bundle, and sentences to try it on."""

from pathlib import Path

import fairseq_styleeq

LITERARY = Path(fairseq_styleeq.__file__).parent / "bundles" / "literary"
STYLES = ("gothic", "philosophy", "scifi")
EXAMPLE = "I didn't know why he had come, but his face scared me, so I tried to leave the room."
SENTENCES = [
    EXAMPLE,
    '"We can\'t stay here," Okonkwo said, "and you know it."',
    "She paid $6,171 (a fortune, for her) to McAllister in May 1987; it wasn't enough.",
    "Go.",
    "The theory that they defend is an old one -- and it is false.",
]
#: Plain statements, which could each take an "indeed" or a "Well,", or be told by another narrator.
STATEMENTS = [
    "It is a strange story and nobody believes it.",
    "He was tired of the long road and he blamed himself for his fears.",
    "The mind has no ideas that it did not get from the senses.",
    '"The ship is ready for the trip," she said.',
    '"We have seen the last of them," he said.',
    "They were afraid of the dark house on the hill.",
    "I think that she is right about the engine.",
]
