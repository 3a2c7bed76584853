"""Finds the texts in one part of a Word file. The XML streams past, so only its prose takes room."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from xml.parsers import expat

from fairseq_styleeq.text.formats.docx.styles import Format, Setting, Styles, local_name, setting, value_of
from fairseq_styleeq.text.formats.docx.texts import Gap, Line, Look, Standing, Text
from fairseq_styleeq.text.passages import Span, merge_spans

_STANDINGS = {
    **dict.fromkeys(["hyperlink", "fldSimple", "ruby", "m:oMath"], Standing.FIXED),
    **dict.fromkeys(["ins", "moveTo"], Standing.REVISED),
    **dict.fromkeys(["del", "moveFrom", "tbl", "rt"], Standing.UNREAD),
}
# A content control with one of these holds a prompt, a value from elsewhere, or what Word itself writes.
_FIXED_CONTROLS = set(
    "showingPlcHdr dataBinding comboBox dropDownList date checkbox citation bibliography docPartObj "
    "docPartList equation group".split()
)
_CONTENT_LOCKS = {"contentLocked", "sdtContentLocked"}
_PROPERTIES = {"pPr", "rPr", "sdtPr"}
_UNSEEN_SETTINGS = {"lang", "noProof"}
_SEAMLESS = {"r", "t", "proofErr", "lastRenderedPageBreak", "softHyphen"}
_BREAKS = {"tab", "ptab", "br", "cr"}
_RANGE_EDGES = {"commentRangeStart", "commentRangeEnd", "bookmarkStart", "bookmarkEnd"}
# A symbol and an embedded object, such as an older equation, stand for a word that cannot be spelled.
_CHARACTERS = {"noBreakHyphen": "-", "sym": "\ufffc", "object": "\ufffc"}
# As in libxml2. Tables within tables within text boxes come to about 50.
_MAX_DEPTH = 256


@dataclass(slots=True)
class _Element:
    name: str
    start: int
    standing: Standing
    settings: tuple[Setting, ...] = ()  # those of its properties
    content: int = 0  # where its first child starts, not counting its properties


@dataclass(slots=True)
class _Paragraph:
    element: _Element
    line: Line
    gap: Gap = Gap.NOTHING


class Story(NamedTuple):
    """The `lines` of prose in a part, and the `namespace` of its elements."""

    lines: list[Line]
    namespace: str
    embeds_text: bool


def read_story(xml: bytes, styles: Styles) -> Story:
    """The story in a part, which is in UTF-8. Raises `expat.ExpatError` if it is not valid."""
    reader = _Reader(xml, styles)
    fields = merge_spans(reader.fields)
    for line in reader.lines if fields else ():
        for index, text in enumerate(line):
            before = bisect_right(fields, (text.start, text.start))
            if before and text.start < fields[before - 1][1]:
                line[index] = text.fixed()
    return Story(reader.lines, reader.namespace, reader.embeds_text)


class _Reader:
    """Reads `xml` into `lines`, and into `fields`, the bytes of each field that is not one element."""

    def __init__(self, xml: bytes, styles: Styles) -> None:
        self.lines: list[Line] = []
        self.fields: list[Span] = []
        self.namespace = ""
        self.embeds_text = False
        self._xml, self._styles = xml, styles
        self._elements = [_Element("", 0, Standing.PROSE)]
        self._paragraphs = [_Paragraph(_Element("", 0, Standing.UNREAD), [])]  # Text boxes nest them.
        self._drop_cap: Line = []
        self._open_fields: list[int] = []
        self._ranges: set[tuple[bool, str | None]] = set()
        self._new_edges: set[tuple[bool, str | None]] = set()
        self._settings: list[Setting] = []
        self._depth = 0  # within properties
        self._characters: list[str] = []
        self._name, self._look = cache(self._short_name), cache(self._look_of)
        self._parser = expat.ParserCreate("UTF-8", namespace_separator="}")
        self._parser.StartDoctypeDeclHandler = _refuse
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.Parse(xml, True)

    def _short_name(self, name: str) -> str:
        """`p` for an element of Word's own, `m:r` for one of an equation, and nothing for any other."""
        namespace, _, local = name.rpartition("}")
        self.namespace = self.namespace or namespace
        return local if namespace == self.namespace else f"m:{local}" if namespace.endswith("/math") else ""

    def _start(self, full_name: str, attributes: dict[str, str]) -> None:
        if self._depth:
            # Deeper down is the format of the paragraph's mark, or what a tracked change has replaced.
            if self._depth == 1:
                self._settings.append(setting(full_name, attributes))
            self._depth += 1
            return
        name, parent, place = self._name(full_name), self._elements[-1], self._parser.CurrentByteIndex
        if name in _PROPERTIES:
            self._depth = 1
            return
        if len(self._elements) > _MAX_DEPTH:
            _refuse()
        parent.content = parent.content or place
        element = _Element(name, place, max(parent.standing, _STANDINGS.get(name, Standing.PROSE)))
        self._elements.append(element)
        if name in ("t", "m:t"):
            self._parser.CharacterDataHandler = self._characters.append
        elif name == "p":
            self._paragraphs.append(_Paragraph(element, self._drop_cap))
            self._drop_cap = []
        elif name in _RANGE_EDGES:
            key = name.startswith("comment"), attributes.get(self.namespace + "}id")
            (self._ranges.add if name.endswith("Start") else self._ranges.discard)(key)
            self._new_edges ^= {key}  # An empty range, such as Word's mark of the last edit, leaves none.
        elif name not in _SEAMLESS:
            self._separate(Gap.DELETION if name in ("del", "moveFrom") else Gap.OBJECT)
            self.embeds_text |= name == "altChunk"
            if name == "fldChar":
                self._field(attributes.get(self.namespace + "}fldCharType"), place)

    def _end(self, full_name: str) -> None:
        if self._depth:
            self._depth -= 1
            if not self._depth:
                self._end_properties(local_name(full_name))
            return
        element = self._elements.pop()
        name = element.name
        if name in ("t", "m:t"):
            self._parser.CharacterDataHandler = None
            self._add("".join(self._characters), element)
            self._characters.clear()
        elif name in _CHARACTERS:
            self._add(_CHARACTERS[name], element)
            self._separate(Gap.OBJECT)
        elif name == "p":
            self._end_paragraph()
        elif name in _BREAKS and element.standing is not Standing.UNREAD:
            self._end_line()
        elif name not in _SEAMLESS and name not in _RANGE_EDGES:
            self._separate(Gap.OBJECT)

    def _end_properties(self, name: str) -> None:
        owner, settings = self._elements[-1], self._settings
        if name != "sdtPr":
            owner.settings = tuple(each for each in settings if each[0] not in _UNSEEN_SETTINGS)
        elif value_of(settings, "lock") in _CONTENT_LOCKS or _FIXED_CONTROLS.intersection(dict(settings)):
            owner.standing = max(owner.standing, Standing.FIXED)
        settings.clear()

    def _field(self, kind: str | None, place: int) -> None:
        if kind == "begin":
            self._open_fields.append(place)
        elif kind == "end" and self._open_fields:
            self.fields.append((self._open_fields.pop(), place))

    def _separate(self, gap: Gap) -> None:
        if self._paragraphs[-1].gap is not Gap.DELETION:
            self._paragraphs[-1].gap = gap

    def _end_paragraph(self) -> None:
        """A drop cap is a paragraph of its own in the file, but the next one's first letter to a reader."""
        paragraph = self._paragraphs[-1]
        frame = dict(dict(paragraph.element.settings).get("framePr", ()))
        if frame.get("dropCap", "none") == "none":
            self._end_line()
        else:
            self._drop_cap = [text.fixed() for text in paragraph.line]
        self._paragraphs.pop()

    def _end_line(self) -> None:
        paragraph = self._paragraphs[-1]
        if paragraph.line:
            self.lines.append(paragraph.line)
            paragraph.line = []
        paragraph.gap = Gap.NOTHING

    def _add(self, text: str, element: _Element) -> None:
        if not text:
            return
        run, paragraph = self._elements[-1], self._paragraphs[-1]
        look, standing = self._look(paragraph.element.settings, run.settings, len(self._ranges))
        standing = max(standing, element.standing, paragraph.element.standing)
        if run.name != "r" or text == "\ufffc":
            standing = max(standing, Standing.FIXED)
        if self._new_edges or standing is Standing.UNREAD:
            self._separate(Gap.OBJECT)
            self._new_edges.clear()
        if standing is not Standing.UNREAD:
            # Expat stands before a closing tag, but after a tag that closes itself.
            end = self._parser.CurrentByteIndex
            if self._xml.index(b">", element.start) + 1 != end or self._xml[end - 2 : end] != b"/>":
                end = self._xml.index(b">", end) + 1
            paragraph.line.append(
                Text(text, standing, look, paragraph.gap, element.start, end, run.start, run.content)
            )
            paragraph.gap = Gap.NOTHING

    def _look_of(
        self, paragraph_settings: tuple[Setting, ...], settings: tuple[Setting, ...], ranges: int
    ) -> tuple[Look, Standing]:
        paragraph = self._styles.paragraph(paragraph_settings)
        run = self._styles.run(paragraph, settings)
        return Look(settings, ranges, run.code_font), _standing(paragraph, run, settings)


def _standing(paragraph: Format, run: Format, settings: tuple[Setting, ...]) -> Standing:
    if paragraph.named_apart or paragraph.in_outline or run.hidden:
        return Standing.UNREAD
    if run.struck or "rPrChange" in dict(settings):
        return Standing.REVISED
    return Standing.FIXED if run.named_apart else Standing.PROSE


def _refuse(*_: object) -> None:
    raise expat.ExpatError("a Word file has no DTD, and is not nested so deeply")
