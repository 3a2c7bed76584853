"""Whether a draft is sound enough to be shown to the guards."""

from typing import NamedTuple

from fairseq_styleeq.engines.guards import Reading
from fairseq_styleeq.engines.guards.content import invented_words, lost_words
from fairseq_styleeq.engines.guards.lexicon import Exchanges
from fairseq_styleeq.engines.rewriter.critic import Critic, shipped_critic
from fairseq_styleeq.engines.rewriter.network import Decoded
from fairseq_styleeq.engines.rewriter.signs import read_signs


class Judge(NamedTuple):
    """That of one `task`: a style, or an edit such as `conjunction-1`.

    A draft's doubt is the `critic`'s risk times its surprise, or with no critic just its surprise. A learned
    style has `exchanges`, since the guards do not know its words.
    """

    task: str
    critic: Critic | None
    most_doubt: float
    exchanges: Exchanges | None = None

    @classmethod
    def of(cls, task: str, *, most_doubt: float, most_surprise: float) -> "Judge":
        """With the shipped critic, if that knows `task`."""
        critic = shipped_critic()
        return cls(task, critic, most_doubt) if task in critic.styles else cls(task, None, most_surprise)

    def finds_sound(self, sentence: str, draft: Decoded) -> bool:
        if self.exchanges:
            readings = Reading(sentence), Reading(draft.text)
            if lost_words(*readings, self.exchanges) or invented_words(*readings, self.exchanges):
                return False
        return self.doubt(sentence, draft) <= self.most_doubt

    def doubt(self, sentence: str, draft: Decoded) -> float:
        if not self.critic:
            return draft.surprise
        return sum(self.critic.risks(self.task, read_signs(self.task, sentence, draft.text))) * draft.surprise
