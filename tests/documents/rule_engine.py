"""A small deterministic engine, with every kind of edit that the document layer has to put back."""

import re

from fairseq_styleeq.controls.counting import count_words, resolve_settings, unmet_settings
from fairseq_styleeq.documents.rewriting import Transfer, rewrite_passages
from fairseq_styleeq.engines.records import Request, Rewrite
from fairseq_styleeq.text.formats.markdown import read_lines, read_passages
from fairseq_styleeq.text.tokens import words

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
    """Applies `rules` in turn, and remembers what it was asked."""

    def __init__(self, rules=RULES):
        self.rules = rules
        self.styles = {}
        self.calls = []

    def rewrite(self, sentences, request):
        self.calls.append((list(sentences), request))
        return [self._rewrite(sentence, request) for sentence in sentences]

    def _rewrite(self, sentence, request):
        output = sentence
        for pattern, replacement in self.rules:
            output = re.sub(pattern, replacement, output)
        requested = resolve_settings(request.counts, count_words(words(sentence)))
        counts = count_words(words(output))
        unmet = unmet_settings(request.counts, requested, counts)
        return Rewrite(sentence, output, request.style, requested, counts, unmet)


def rewrite_all(passages, *, engine=None, batch_size=256, **request):
    """The whole of a document, rewritten."""
    engine = engine or RuleEngine()
    parts = list(rewrite_passages(passages, lambda: engine, Request(**request), batch_size=batch_size))
    sentences = tuple(sentence for part in parts for sentence in part.sentences)
    return Transfer("".join(part.text for part in parts), sentences, parts[-1].warning)


def rewrite(text, *, lines=False, markdown=None, **options):
    """`text`, rewritten."""
    return rewrite_all(read_lines([text]) if lines else read_passages([text], markdown=markdown), **options)
