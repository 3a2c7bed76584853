"""How a verb changes with its subject."""

import re
from collections.abc import Sequence

#: What a verb after "I" becomes after "she", where no rule gives it, and after "they".
SINGULAR_FORMS = {"am": "is", "'m": "'s", "have": "has", "'ve": "'s", "do": "does", "go": "goes"}
PLURAL_FORMS = {"am": "are", "'m": "'re", "was": "were"}
#: These are the same in every person, as are verbs in -ed.
UNCHANGING = frozenset(
    """'d 'll can ca could may might must ought shall should will wo would was were had did ate became began
    bent bet bit blew bought broke brought built came caught chose clung crept cut drank drew drove dug fed
    fell felt fled flew flung forgave forgot fought found froze gave got grew heard held hid hit hung hurt
    kept knelt knew laid lay learnt led left lent let lit lost made meant met paid put quit ran rang read rode
    rose said sang sank sat saw sent set shook shot shut slept slid sold sought spent spoke spun stole stood
    struck stuck swam swept swore swung taught thought threw told took tore understood went wept withdrew woke
    won wore wrote""".split()
)


def agreeing_form(verb: str) -> str:
    """`verb` after "she"."""
    if verb in SINGULAR_FORMS:
        return SINGULAR_FORMS[verb]
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if re.search(r"(?:[sxzo]|[cs]h)$", verb) else "s")


def has_unchanging_verb(norms: Sequence[str]) -> bool:
    """Whether one of `norms` is plainly a verb that is the same in every person."""
    return any(norm in UNCHANGING or (norm.endswith("ed") and not norm.endswith("eed")) for norm in norms)
