"""How a literary bundle turns its networks' scores into choices. All were tuned on the validation split."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A bundle's manifest records these. Scores are in nats."""

    #: The strength when none is asked for.
    strength: float = 0.7
    beam: int = 8

    # Faithful mode. A wording's merit is how much more it marks the target style than the source's wording
    # does...
    #: ...less this share of how much worse it suits its context,
    misfit_weight: float = 0.7
    #: ...and this share of how unlikely it is there in the target style.
    rarity_weight: float = 0.25
    #: A wording that is less likely than this is never written.
    least_probability: float = 0.002
    #: The same for a wording whose rule cannot tell that it is safe.
    doubtful_probability: float = 0.2
    #: The merit that a wording needs, just above strength 0 and at strength 1.
    merit_needed: tuple[float, float] = (2.2, -1.5)
    #: How much less the best wording needs in a sentence that would otherwise stay as it is.
    first_change_discount: float = 1.5

    # Free mode. A search favours a word by the log of how much likelier the style makes it than its rivals.
    #: The weight of that log in the search for punctuation, at strength 1...
    mark_contrast: float = 16.0
    #: ...and the most that the log may be. With more, colons and dashes would pay anywhere.
    mark_contrast_limit: float = 0.6
    #: Above this strength a second search changes listed words too, which often breaks the sentence.
    search_above: float = 0.7
    #: The weight and the limit in every search for words.
    contrast: float = 1.5
    contrast_limit: float = 2.0
    #: What departing from the source's listed words costs, just above `search_above` and at strength 1.
    insert_cost: tuple[float, float] = (8.0, 1.0)
    delete_cost: tuple[float, float] = (16.0, 6.0)
    substitute_cost: tuple[float, float] = (8.0, 0.3)

    #: In `compose`, the bonus for each listed word whose count is left out.
    word_bonus: float = 0.5


def between(ends: tuple[float, float], strength: float) -> float:
    return ends[0] + (ends[1] - ends[0]) * strength
