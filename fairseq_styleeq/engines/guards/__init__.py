"""The guards, which stand between every engine and the user. Each checks that an output keeps one thing."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial

from fairseq_styleeq.controls.wordlists import CONTROLS
from fairseq_styleeq.engines.guards import claims, content, edits, marks, names
from fairseq_styleeq.engines.guards.lexicon import shipped_lexicon
from fairseq_styleeq.engines.guards.terms import Reading
from fairseq_styleeq.engines.request import Request

__all__ = ["Guards", "Reading"]

#: Says whether an output, the second sentence, has spoilt something of its source.
Guard = Callable[[Reading, Reading], object]

_MEANING: dict[str, Guard] = {
    "quantities": names.changes_quantities,
    "names": names.changes_names,
    "roles": lambda *pair: names.reorders_names(*pair) or claims.swaps_persons(*pair),
    "agent": claims.reverses_passive,
    "negation": claims.changes_negation,
    "conditions": claims.changes_condition,
    "persons": claims.changes_persons,
    "hearer": claims.changes_hearer,
    "question": marks.changes_question,
    "paired marks": marks.changes_pairs,
    "speaker": marks.moves_speech,
    "ending": marks.changes_ending,
    "dropped clause": content.drops_clause,
    "dropped verb": content.drops_verb,
    "invented clause": content.invents_clause,
    "repetition": content.repeats,
}
_OF_EDITS: dict[str, dict[str, Guard]] = {
    "conjunction": {"manner": edits.changes_manner, "cause": edits.invents_cause},
    "punctuation": {"manner": edits.changes_manner},
    "words": {"manner": edits.changes_manner, "cut": edits.shortens_by_cutting},
}
#: What is asked for wins, over the meaning and over what is to be kept.
_WAIVED = {control.name: ("kept pronouns",) for control in CONTROLS if control.group == "pronouns"} | {
    "negation": ("negation", "kept negation"),
    **dict.fromkeys(("s", "sbar"), ("dropped verb",)),
    "passive": ("roles", "dropped verb"),
    "narrator": ("persons", "roles", "kept pronouns"),
}
_PRONOUNS = frozenset(word for control in CONTROLS if control.group == "pronouns" for word in control.words)


class Guards:
    """Those of one request's change of style, or of its `edit` to one control or to the narrator.

    A change of style in free mode has only the guards that the user asks for. Its words are checked one by
    one, unless the engine `vouches` for them or the lexicon does not know the style.
    """

    def __init__(self, request: Request, *, vouches: bool = False, edit: str | None = None) -> None:
        self._guards: dict[str, Guard] = {}
        if edit or request.mode != "free":
            self._guards |= _MEANING
            if not vouches and (edit or request.style in shipped_lexicon().styles):
                exchanges = shipped_lexicon().exchanges(None if edit else request.style)
                self._guards["lost word"] = partial(content.lost_words, exchanges=exchanges)
                self._guards["invented word"] = partial(content.invented_words, exchanges=exchanges)
            if "pronouns" in request.keep:
                self._guards["kept pronouns"] = _changes_pronouns
        if edit:
            self._guards |= _OF_EDITS.get(edit, {}) | {
                "passive": edits.loses_agent,
                "contrast": edits.invents_contrast,
            }
        if edit and edit != "narrator" and not vouches:
            self._guards["fragment"] = edits.leaves_fragment
        if edit == "punctuation" and not vouches:
            self._guards["comma"] = edits.guesses_comma
        if "negation" in request.keep:
            self._guards["kept negation"] = _changes_negations
        for control in [edit] if edit else request.counts:
            for name in _WAIVED.get(control, ()):
                self._guards.pop(name, None)
        self._terms = [term_pattern(term) for term in request.keep_words]

    def broken(self, source: Reading, output: Reading) -> str | None:
        """The name of the first guard that `output` breaks."""
        if any(len(term.findall(output.text)) < len(term.findall(source.text)) for term in self._terms):
            return "kept word"
        return next((name for name, guard in self._guards.items() if guard(source, output)), None)


def term_pattern(term: str) -> re.Pattern[str]:
    """Finds a term to keep, in any letter case and with either apostrophe."""
    spelling = re.sub("['’]", "['’]", re.escape(" ".join(term.split())))
    return re.compile(rf"(?<!\w){spelling}(?!\w)", re.IGNORECASE)


def _changes_negations(source: Reading, output: Reading) -> bool:
    return claims.negations(source) != claims.negations(output)


def _changes_pronouns(source: Reading, output: Reading) -> bool:
    before, after = (Counter(filter(_PRONOUNS.__contains__, each.norms)) for each in (source, output))
    return before != after
