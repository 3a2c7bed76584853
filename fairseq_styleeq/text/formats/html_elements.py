"""The tags and texts of a web page in order, and the elements that are open round each."""

from __future__ import annotations

import re
from collections import Counter
from html.parser import HTMLParser
from typing import NamedTuple

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.formats.inline import VOID_ELEMENTS, keeps_its_text

#: Any other element, a custom one too, runs on in the line.
BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li listing main menu
    nav noframes noscript ol p plaintext pre section summary table tbody td template tfoot th thead title tr
    ul xmp""".split()
)
# Headings, tables and code stay as they do in the other formats, and so does a page's furniture.
_NOT_PROSE = frozenset(
    """address button caption figcaption h1 h2 h3 h4 h5 h6 iframe label legend listing nav object option
    output plaintext pre select summary table template textarea title xmp""".split()
)
_UNSEEN = frozenset("iframe script select style svg template textarea".split())
# The open elements that a start tag closes, besides a paragraph, which any block does.
_IMPLIED_ENDS = {"li": {"li"}, "dd": {"dd", "dt"}, "dt": {"dd", "dt"}, "td": {"td", "th"}, "th": {"td", "th"}}
_LAYOUT = re.compile(r"""\srole\s*=\s*["']?(?:presentation|none)\b""", re.IGNORECASE)


class Event(NamedTuple):
    """What starts at `start`: "text", an element that "opens" or "closes", or some "other" markup."""

    start: int
    kind: str
    name: str = ""


class Element(NamedTuple):
    """An open element, and whether it or an ancestor makes its text `kept` or even `unseen`."""

    name: str
    kept: bool
    unseen: bool


class OpenElements:
    """The elements round a place in the page, with the end tags that HTML lets a writer leave out."""

    def __init__(self) -> None:
        self._stack = [Element("", kept=False, unseen=False)]
        self._counts: Counter[str] = Counter()

    @property
    def innermost(self) -> Element:
        return self._stack[-1]

    def open(self, name: str, tag: str) -> None:
        if name in BLOCKS and not self.innermost.unseen:
            self.close("p")
        if self.innermost.name in _IMPLIED_ENDS.get(name, ()):
            self.close(self.innermost.name)
        if name not in VOID_ELEMENTS and not tag.endswith("/>"):
            unseen = self.innermost.unseen or name in _UNSEEN
            kept = (
                self.innermost.kept or keeps_its_text(tag) or (name in _NOT_PROSE and not _LAYOUT.search(tag))
            )
            self._stack.append(Element(name, kept or unseen, unseen))
            self._counts[name] += 1

    def close(self, name: str) -> None:
        while self._counts[name]:
            closed = self._stack.pop().name
            self._counts[closed] -= 1
            if closed == name:
                return


class Scanner(HTMLParser):
    """Notes where each tag and text starts from `start` on, and last of all where the page ends."""

    def __init__(self, page: str, start: int) -> None:
        super().__init__()
        self.events = [Event(start, "other")]
        self._lines = [start, *(line.end() for line in re.compile("\n").finditer(page, start))]
        try:
            self.feed(page[start:])
        except AssertionError as error:  # The parser's word for a `<![` that it does not know.
            raise StyleEQError(f"line {self.getpos()[0]} of the page is not HTML; mend it") from error
        if self.rawdata:  # a tag or a script that never ends, or text that ends like a reference
            self._note("other" if self.rawdata.startswith("<") else "text")
        self.events.append(Event(len(page), "other"))

    def _note(self, kind: str, name: str = "") -> None:
        line, column = self.getpos()
        self.events.append(Event(self._lines[line - 1] + column, kind, name))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._note("opens", tag)

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag: str) -> None:
        self._note("closes", tag)

    def handle_data(self, data: str) -> None:
        self._note("text")

    def handle_comment(self, data: str) -> None:
        self._note("other")

    def handle_decl(self, decl: str) -> None:
        self._note("other")

    handle_pi = unknown_decl = handle_comment
