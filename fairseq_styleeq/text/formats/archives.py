"""Zip files of XML, which is what DOCX and EPUB files are."""

from __future__ import annotations

import io
import re
import shutil
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, BinaryIO

from lxml import etree

from fairseq_styleeq.errors import StyleEQError

#: The file is held in memory, and so is the one that is written. Most of a large one is pictures.
MAX_UNPACKED_BYTES = 500 * 2**20
#: The members that hold the text, together. A novel has a few MiB.
MAX_MARKUP_BYTES = 64 * 2**20
#: Paragraphs and runs of text, each of which costs time and memory however little it says.
MAX_PIECES = 1_000_000
#: A list of styles or of pages is read as a tree, which can take 40 times the room of its XML.
MAX_TREE_BYTES = 16 * 2**20
_PIECE = re.compile(rb"<(?:\w+:)?(?:p|t|div|span)[\s/>]")


class Archive:
    """A zip file, read into memory. Whatever is wrong inside it becomes a `StyleEQError`."""

    def __init__(self, stream: BinaryIO, *, name: str) -> None:
        self.name = name
        packed = io.BytesIO()
        while block := stream.read(2**20):
            packed.write(block)
            self._check_size(packed.tell(), MAX_UNPACKED_BYTES, "content")
        self.content = packed.getvalue()
        try:
            self.zip = zipfile.ZipFile(io.BytesIO(self.content))
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise self.damaged("it is not a whole zip file") from error
        self._check_size(self._size(self.zip.namelist()), MAX_UNPACKED_BYTES, "content")

    def __contains__(self, member: str) -> bool:
        return member in self.zip.NameToInfo

    def markup(self, members: Sequence[str]) -> list[bytes]:
        """The content of all the members that hold the text, unless that is past the limits."""
        self._check_size(self._size(members), MAX_MARKUP_BYTES, "text and markup")
        contents = list(map(self._read, members))
        pieces = (piece for content in contents for piece in _PIECE.finditer(content))
        if next(islice(pieces, MAX_PIECES, None), None):
            raise self._too_large(f"{MAX_PIECES:,} paragraphs and runs of text")
        return contents

    def xml(self, member: str) -> Any:
        """The root element of a small member. Entities are not expanded."""
        self._check_size(self._size([member]), MAX_TREE_BYTES, f"XML in {member}")
        try:
            return etree.fromstring(self._read(member), etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError as error:
            if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
                raise MemoryError from error
            raise self.damaged(f"{member} is not valid XML") from error

    def with_members(self, replacements: Mapping[str, bytes]) -> bytes:
        """This file with new content for some members."""
        if not replacements:
            return self.content
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as output:
            for old in self.zip.infolist():
                new = zipfile.ZipInfo(old.filename, old.date_time)
                new.compress_type = old.compress_type
                if old.filename in replacements:
                    output.writestr(new, replacements[old.filename])
                    continue
                with (
                    self._unpacking(old.filename),
                    self.zip.open(old) as source,
                    output.open(new, "w") as copy,
                ):
                    shutil.copyfileobj(source, copy)
        return packed.getvalue()

    def damaged(self, problem: str) -> StyleEQError:
        """The error to raise for something wrong inside this file."""
        return StyleEQError(f"{self.name} is damaged: {problem}; save it again")

    def _read(self, member: str) -> bytes:
        with self._unpacking(member), self.zip.open(member) as source:
            return source.read(self._size([member]))

    @contextmanager
    def _unpacking(self, member: str) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise  # That is no fault of the file's.
        except Exception as error:  # zipfile and each decompressor have their own
            raise self.damaged(f"{member} is missing or cannot be unpacked") from error

    def _size(self, members: Sequence[str]) -> int:
        return sum(self.zip.getinfo(member).file_size for member in members if member in self)

    def _check_size(self, size: int, limit: int, what: str) -> None:
        if size > limit:
            raise self._too_large(f"{limit >> 20} MiB of {what}")

    def _too_large(self, limit: str) -> StyleEQError:
        return StyleEQError(f"{self.name} has over {limit}; split it into parts")
