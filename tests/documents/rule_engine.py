"""Stand-in engines: one makes every kind of local edit, and one answers with whole sentences."""

import re

from fairseq_styleeq.documents.rewriting import Transfer, rewrite_passages
from fairseq_styleeq.engines.protocol import Candidate, Route
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.text.formats.markdown import read_lines, read_passages

RULES = (
    (r"\bscared\b", "frightened"),
    (r"\b([Dd])id not\b", r"\1idn't"),
    (r"\bcan['’]t\b", "cannot"),
    (r"\bvery ", ""),
    (r"\bknew he\b", "knew that he"),
    (r", but\b", "; but"),
    (r"; so\b", "—so"),
    (r"\bhe said\b", "said he"),
    (r"^And then\b", "Then"),
    (r"^Rain\b", "The rain"),
)


class RuleEngine:
    """Applies `rules` in turn, and remembers the briefs that it was given."""

    vouches_for_words = True

    def __init__(self, rules=RULES):
        self.rules = rules
        self.calls = []

    def attempts(self, request):
        return [self._propose]

    def _propose(self, briefs):
        self.calls.append(list(briefs))
        return [[self.candidate(brief.text)] for brief in briefs]

    def candidate(self, sentence):
        for pattern, replacement in self.rules:
            sentence = re.sub(pattern, replacement, sentence)
        return Candidate(sentence)


class AnswerEngine:
    """Gives any sentence the `answers`, one in each attempt."""

    vouches_for_words = False

    def __init__(self, *answers):
        self.answers = answers
        self.given = []

    def attempts(self, request):
        return [lambda briefs, answer=answer: self._propose(briefs, answer) for answer in self.answers]

    def _propose(self, briefs, answer):
        self.given.append(answer)
        return [[Candidate(answer)] for _ in briefs]


def rewrite_all(passages, *, engine=None, batch_size=256, mode="free", **options):
    """The whole of a document, rewritten. Unless a mode is given, only the markup can refuse an answer."""
    engine, request = engine or RuleEngine(), Request(mode=mode, **options)
    route = Route(request, None if request.strength == 0 else lambda: engine)
    parts = list(rewrite_passages(passages, route, batch_size=batch_size))
    sentences = tuple(sentence for part in parts for sentence in part.sentences)
    return Transfer("".join(part.text for part in parts), sentences, parts[-1].warning)


def rewrite(text, *, lines=False, markdown=None, **options):
    """`text`, rewritten."""
    return rewrite_all(read_lines([text]) if lines else read_passages([text], markdown=markdown), **options)
