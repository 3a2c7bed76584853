"""How a rewriter's bundle decodes. The bars for the shipped styles and edits were set on validation."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class RewriterSettings:
    """A bundle's manifest records these. A surprise is an output's negative log-probability, in nats."""

    #: The strength when none is asked for.
    strength: float = 0.5
    #: The most that a draft's risk times its surprise may be. More lets more through, and more of it broken.
    most_doubt: float = 0.6
    most_learned_doubt: float = 0.6
    most_edit_doubt: float = 0.15
    #: The bars for a style and for an edit that the critic does not know. The first has not been tuned.
    most_surprise: float = 8.0
    most_edit_surprise: float = 1.5
    edit_beam: int = 4
