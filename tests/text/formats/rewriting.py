"""Files through stand-in engines that show what is taken for prose."""

import io
import random
from pathlib import Path

from fairseq_styleeq.engines.protocol import Candidate
from fairseq_styleeq.text.readers import open_document
from tests.documents.rule_engine import RuleEngine, rewrite_all

CASES = Path(__file__).parents[2] / "cases"


def blotting_engine():
    """Writes `o` for every word that it is shown."""
    return RuleEngine([(r"[A-Za-z]+(?:['’][a-z]+)?", lambda word: "O" if word[0][0].isupper() else "o")])


class ShufflingEngine(RuleEngine):
    """Drops, adds and swaps words at random, placeholders too, and tries its hand at markup."""

    STRAYS = ("new", "new", "new,", '"new"', "-", "1.", "#", ">", "*new*", "&", "<b>", "-->", "[new]", "---")

    def __init__(self, seed):
        super().__init__()
        self.chance = random.Random(seed)

    def attempts(self, request):
        return super().attempts(request) * 20  # most answers harm some markup

    def candidate(self, sentence):
        parts = sentence.split(" ")
        for _ in range(self.chance.randint(1, 3)):
            place = self.chance.randrange(len(parts))
            stray = self.chance.choice(self.STRAYS)
            parts[place : place + 1] = (
                self.chance.choice([[stray], [stray, parts[place]], [parts[place] + "s"], parts[:1], []])
                or parts[place : place + (len(parts) == 1)]
            )
        return Candidate(" ".join(parts))


def rewrite_file(name, text, *, format=None, **options):
    """What becomes of a file with that name and text."""
    document = open_document(io.BufferedReader(io.BytesIO(text.encode())), name=name, format=format)
    return b"".join(document.encode([rewrite_all(document.passages(), **options).text])).decode()


def case(name):
    return (CASES / name).read_text("utf-8")
