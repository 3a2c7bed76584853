"""Zip files of XML, which is what DOCX and EPUB files are."""

from __future__ import annotations

import io
import zipfile
from typing import Any, BinaryIO

from lxml import etree

from fairseq_styleeq.errors import StyleEQError

MAX_UNPACKED_BYTES = 500 * 2**20


class Archive:
    """A zip file, read into memory. Whatever is wrong inside it becomes a `StyleEQError`."""

    def __init__(self, stream: BinaryIO, *, name: str) -> None:
        self.name = name
        self.content = stream.read(MAX_UNPACKED_BYTES + 1)
        if len(self.content) > MAX_UNPACKED_BYTES:
            raise self._too_large()
        try:
            self.zip = zipfile.ZipFile(io.BytesIO(self.content))
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise self.damaged("it is not a whole zip file") from error
        if sum(member.file_size for member in self.zip.infolist()) > MAX_UNPACKED_BYTES:
            raise self._too_large()

    def __contains__(self, member: str) -> bool:
        return member in self.zip.NameToInfo

    def read(self, member: str) -> bytes:
        """The content of one member."""
        try:
            return self.zip.read(member)
        except Exception as error:  # zipfile and each decompressor have their own
            raise self.damaged(f"{member} is missing or cannot be unpacked") from error

    def xml(self, member: str) -> Any:
        """The root element of one member. Entities are not expanded."""
        try:
            return etree.fromstring(self.read(member), etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError as error:
            raise self.damaged(f"{member} is not valid XML") from error

    def damaged(self, problem: str) -> StyleEQError:
        """The error to raise for something wrong inside this file."""
        return StyleEQError(f"{self.name} is damaged: {problem}; save it again")

    def _too_large(self) -> StyleEQError:
        return StyleEQError(
            f"{self.name} unpacks to over {MAX_UNPACKED_BYTES >> 20} MiB; split it into parts"
        )
