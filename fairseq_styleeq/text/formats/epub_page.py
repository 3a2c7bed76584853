"""The prose in one page of an EPUB, without the page numbers and note marks among its words."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from fairseq_styleeq.text.formats.lines import check_length

_BLOCKS = {"p", "div", "blockquote", "li", "dt", "dd", "section", "article", "center", "hr", "body"}
_HEADINGS = {"head", "hgroup", "h1", "h2", "h3", "h4", "h5", "h6"}
_NOT_PROSE = _HEADINGS | {"nav", "aside", "table", "pre", "figure", "header", "footer", "script", "style"}
_EDGES = _BLOCKS | _HEADINGS | {"table", "pre", "figure"}

# The labels of EPUB and of ARIA, and the classes that publishers and word processors give.
_APPARATUS = re.compile(
    r"\b(?:(?:foot|end|rear|side)notes?|toc|colophon|imprint|copyright-page|pg-boilerplate)\b"
)
_MARK = re.compile(
    r"(?:\b|_)(?:page[-_]?(?:break|num(?:ber)?|no)|line[-_]?num(?:ber)?"
    r"|(?:(?:mso)?(?:foot|end)?note|fn)[-_]?(?:ref(?:erence)?|anchor))\b"
)
_PAGE_NUMBER = re.compile(r"\W*(?:(?:page|pg|p)\W*)?(?:\d+|[ivxlc]+)\W*", re.IGNORECASE)
_BRACKETED_MARK = re.compile(r"\[\w{1,4}\]|[\[(]?[*†‡§¶]+[\])]?")
_BARE_MARK = re.compile(r"\(?\d{1,4}\)?")
_ORDINALS = {"st", "nd", "rd", "th"}

# Stands for what was left out until it is known whether that lay between two words. No parser passes it on.
_GAP = "\x00"
_GAP_BETWEEN_WORDS = re.compile(r"""(?:(?<=[\w.,;:!?”’)\]])|(?<=\S["']))\x00+(?=[\w“‘(]|["'](?!s\b)\w)""")


class _Element(NamedTuple):
    """An open element that may prove to be a mark. Its text is `pieces` from `first` on."""

    is_labelled: bool
    pieces: list[str]
    first: int


class Page:
    """A target for lxml's parser, which gathers the text between one edge of a block and the next."""

    def __init__(self) -> None:
        self._paragraphs: list[str] = []
        self._pieces: list[str] = []
        self._open: list[_Element | None] = []
        self._skipped = 0  # the depth within an element that is left out

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._skipped:
            self._skipped += 1
            return
        if tag in _EDGES:
            self._end_paragraph()
        labels = " ".join(attributes.get(name, "") for name in ("epub:type", "role", "class")).lower()
        if tag in _NOT_PROSE or _APPARATUS.search(labels):
            self._skipped = 1
            self._pieces.append(_GAP)
            return
        if tag == "br":
            self._pieces.append(" ")
        is_labelled = bool(_MARK.search(labels))
        may_be_mark = is_labelled or tag == "sup" or (tag == "a" and "href" in attributes)
        self._open.append(_Element(is_labelled, self._pieces, len(self._pieces)) if may_be_mark else None)

    def data(self, text: str) -> None:
        if not self._skipped:
            self._pieces.append(text)

    def end(self, tag: str) -> None:
        if self._skipped:
            self._skipped -= 1
            return
        element = self._open.pop()
        if element and element.pieces is self._pieces:
            text = "".join(self._pieces[element.first :])
            # An empty mark shows nothing, and a page may well turn in the middle of a word.
            if text.strip() and _is_mark(tag, text.strip(), element):
                self._pieces[element.first :] = [_GAP]
        if tag in _EDGES:
            self._end_paragraph()

    def close(self) -> list[str]:
        self._end_paragraph()
        return self._paragraphs

    def _end_paragraph(self) -> None:
        text = "".join(self._pieces)
        self._pieces = []
        check_length(len(text), "paragraph")
        if paragraph := " ".join(_GAP_BETWEEN_WORDS.sub(" ", text).replace(_GAP, "").split()):
            self._paragraphs.append(paragraph)


def _is_mark(tag: str, text: str, element: _Element) -> bool:
    if element.is_labelled:  # A block may have the label because a new page starts with it.
        return tag not in _EDGES or bool(_PAGE_NUMBER.fullmatch(text))
    if tag == "sup":
        return text not in _ORDINALS
    # A link that is a bare number belongs to the sentence if a space comes first: "see chapter 3".
    hugs_word = element.first > 0 and not element.pieces[element.first - 1][-1:].isspace()
    return bool(_BRACKETED_MARK.fullmatch(text) or (hugs_word and _BARE_MARK.fullmatch(text)))
