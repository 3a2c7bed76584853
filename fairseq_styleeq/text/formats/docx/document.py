"""A Word file as passages. Only the text inside runs ever changes, and other parts are copied as they are."""

from __future__ import annotations

import codecs
import posixpath
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple
from xml.parsers import expat

from lxml import etree

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.formats.archives import Archive
from fairseq_styleeq.text.formats.docx.prose import JOINT, new_texts, passage_of, protect_code
from fairseq_styleeq.text.formats.docx.reading import Story, read_story
from fairseq_styleeq.text.formats.docx.revisions import Piece, revised
from fairseq_styleeq.text.formats.docx.styles import Styles
from fairseq_styleeq.text.formats.docx.texts import Line, Text
from fairseq_styleeq.text.formats.docx.writing import Writer, revision_attributes
from fairseq_styleeq.text.formats.lines import check_length
from fairseq_styleeq.text.passages import Passage
from fairseq_styleeq.text.typography import Typography

_NO_MEMORY = expat.errors.codes[expat.errors.XML_ERROR_NO_MEMORY]


class _Part(NamedTuple):
    """A member of the file that holds text. Its `xml` is in UTF-8; the file may have it in UTF-16."""

    name: str
    xml: bytes
    in_utf16: bool
    story: Story


class DocxDocument:
    """The paragraphs of a Word file's body and notes, outside headings and tables."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        body = _related(archive, "", "officeDocument")
        if not body.startswith("word/"):
            raise archive.damaged("it holds no Word document")
        styles_name, *notes = (_related(archive, body, kind) for kind in ("styles", "footnotes", "endnotes"))
        names = [body, *filter(archive.__contains__, notes)]
        contents = archive.markup(names)
        styles = Styles(archive.xml(styles_name) if styles_name in archive else etree.Element("styles"))
        self._parts = [self._part(name, xml, styles) for name, xml in zip(names, contents, strict=True)]
        self._lines = [line for part in self._parts for line in part.story.lines]
        if any(part.story.embeds_text for part in self._parts):
            raise StyleEQError(f"{archive.name} embeds text in another format; open it in Word and save it")
        if not self._lines:
            raise StyleEQError(
                f"{archive.name} has no prose outside headings, tables and pictures; "
                "put the text in ordinary paragraphs"
            )
        check_length(max(sum(len(text.text) for text in line) for line in self._lines), "paragraph")
        protect_code(self._lines)
        self.progress = 0.0

    def passages(self, *, lines: bool = False) -> Iterator[Passage]:
        """Each paragraph, or each part of one between tabs and line breaks."""
        typography = Typography().updated("".join(text.text for line in self._lines for text in line))
        for number, line in enumerate(self._lines, start=1):
            self.progress = number / len(self._lines)
            yield passage_of(line, typography, whole=lines)
            yield Passage(JOINT)

    def encode(self, pieces: Iterable[str], *, track_changes: bool = False) -> Iterator[bytes]:
        """The file with `pieces`, the rewritten passages, as its text, or as revisions of its text."""
        texts = iter(new_texts(pieces))
        attributes = revision_attributes(part.xml for part in self._parts)
        replacements = {}
        for name, xml, in_utf16, story in self._parts:
            if changed := list(_changed(story.lines, texts, track_changes=track_changes)):
                xml = Writer(xml, story.namespace, attributes).write(changed)
                replacements[name] = xml.decode().encode("utf-16") if in_utf16 else xml
        yield self._archive.with_members(replacements)

    def _part(self, name: str, xml: bytes, styles: Styles) -> _Part:
        in_utf16 = xml.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        try:
            xml = xml.decode("utf-16").encode() if in_utf16 else xml
            return _Part(name, xml, in_utf16, read_story(xml, styles))
        except (expat.ExpatError, UnicodeError) as error:
            if getattr(error, "code", None) == _NO_MEMORY:
                raise MemoryError from error
            raise self._archive.damaged(f"{name} is not valid XML") from error


def _related(archive: Archive, source: str, kind: str) -> str:
    """The member that is the `kind` of part for the member `source`. Word names it after its kind."""
    folder, name = posixpath.split(source)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    relations = archive.xml(listing).iterchildren(etree.Element) if listing in archive else ()
    targets = (each.get("Target", "") for each in relations if each.get("Type", "").endswith(f"/{kind}"))
    return posixpath.normpath(posixpath.join(folder, next(targets, f"{kind}.xml"))).lstrip("/")


def _changed(
    lines: Iterable[Line], texts: Iterator[str], *, track_changes: bool
) -> Iterator[tuple[Text, list[Piece]]]:
    for line in lines:
        new = list(islice(texts, len(line)))
        if new != [text.text for text in line]:
            pieces = revised(line, new) if track_changes else [[Piece(text)] for text in new]
            for text, own in zip(line, pieces, strict=True):
                if own != [Piece(text.text)]:
                    yield text, own
