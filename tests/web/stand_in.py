"""`styleeq`, with rules in place of the rewriter's network, so that the page's tests know what it writes."""

import re
import sys

from fairseq_styleeq.cli.main import main
from fairseq_styleeq.engines.protocol import Candidate
from fairseq_styleeq.engines.rewriter import engine
from tests.documents.rule_engine import RULES, RuleEngine

#: The last rule changes a quantity, which a guard refuses.
STYLE_RULES = (*RULES, (r"\bseven\b", "eight"))
#: By control and direction. Any other edit is declined.
EDITS = {
    ("words", False): (r", and (\w)", lambda found: f". {found[1].upper()}"),
    ("conjunction", True): (r", (?=he\b)", ", and "),
}


class StandIn(RuleEngine):
    def __init__(self, bundle):
        super().__init__(STYLE_RULES)

    def edit(self, changes):
        rules = [EDITS.get((change.control, change.amount > 0)) for change in changes]
        return [
            [Candidate(re.sub(*rule, change.text, count=1))] if rule else []
            for change, rule in zip(changes, rules, strict=True)
        ]

    def narrate(self, sentences, narrator):
        return [[Candidate(re.sub(r"^I\b", narrator.capitalize(), sentence))] for sentence in sentences]


if __name__ == "__main__":
    engine.RewriterEngine = StandIn
    sys.exit(main())
