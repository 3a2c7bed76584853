"""What the project's pairs show that one word may become. `preprocess/lexicon.py` writes the file."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

LEXICON_FILE = Path(__file__).with_name("lexicon.json")


class Lexicon:
    """The file's fields. Lists of words are stored between spaces.

    styles        those whose words the pairs cover
    common        words that are written in lower case, and so are no names at the start of a sentence
    added         terms that the pairs often add with nothing in return, such as "make" in "made afraid"
    dropped       terms that they often drop so, such as "up"
    exchanges     for each term, those that may take its place, or whose place it may take
    paraphrases   the same, from old prose and its paraphrases
    edits         the same, from edits that leave the style alone
    joints        terms that such edits often add or drop with nothing in return
    """

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.styles = frozenset(stored["styles"].split())
        self.common = frozenset(stored["common"].split())
        self._stored = stored

    def exchanges(self, style: str | None) -> "Exchanges":
        """Those of a style, or for None of an edit. Plain English drops what the other styles add."""
        if style is None:
            light = frozenset(self._stored["joints"].split())
            return Exchanges([self._stored["edits"]], light, light)
        added, dropped = (frozenset(self._stored[name].split()) for name in ("added", "dropped"))
        if style == "plain":
            return Exchanges(
                [self._stored["exchanges"], self._stored["paraphrases"]], added | dropped, added | dropped
            )
        return Exchanges([self._stored["exchanges"]], added, dropped)


class Exchanges(NamedTuple):
    """What a rewrite into one style may do with words."""

    tables: Sequence[Mapping[str, str]]
    added: frozenset[str]
    dropped: frozenset[str]

    def widened(self, table: Mapping[str, str], added: str, dropped: str) -> "Exchanges":
        return Exchanges(
            [*self.tables, table], self.added | {*added.split()}, self.dropped | {*dropped.split()}
        )

    def unexplained(self, terms: Iterable[str], others: Collection[str]) -> list[str]:
        """The `terms` of one sentence that none of the `others`, of a second sentence, accounts for."""
        return [
            term
            for term in terms
            if not any(other in others for table in self.tables for other in table.get(term, "").split())
        ]


@cache
def shipped_lexicon() -> Lexicon:
    return Lexicon(json.loads(LEXICON_FILE.read_bytes()))
