"""How a rewriter's bundle decodes. All were tuned on the validation sentences."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class RewriterSettings:
    """A bundle's manifest records these. A score is the mean log-probability of an output's pieces."""

    #: The strength when none is asked for.
    strength: float = 0.5
    #: The score below which the model is guessing, and the sentence is better left as it is.
    least_score: float = -0.45
    #: How many times an output that has lost or invented a word is put right.
    mendings: int = 2
    #: The most that the way back may cost, in nats. A higher bar lets more through, and more of it broken.
    most_loss: float = 3.75
    most_plain_loss: float = 4.75
    edit_beam: int = 4
    #: An edit is mostly copied, so it must score higher.
    least_edit_score: float = -0.2
