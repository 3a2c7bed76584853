"""The prose of a Project Gutenberg file, without what the printer and the volunteers put around it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

START_MARKER = re.compile(
    r"^[^\w\n]{0,20}\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*+|^\*END\*? ?THE SMALL PRINT.*",
    re.I | re.M,
)
END_MARKER = re.compile(
    r"^[ *]*END OF (?:THE |THIS )?PROJECT GUTENBERG|^\*\*\* START: FULL LICENSE", re.I | re.M
)
_MARKER = re.compile(f"(?P<start>{START_MARKER.pattern})|{END_MARKER.pattern}", re.I | re.M)
#: How a file begins that has lost its markers.
_VOLUNTEERS_OPENING = re.compile(
    r"""\s*(?:Note:\ (?:Images\ of\ the\ original\ pages|Project\ Gutenberg)|E-?text\ prepared\ by
            |Produced\ by\ .{0,200}Distributed\s+Proofread)""",
    re.VERBOSE | re.DOTALL,
)
_HEADER_START = re.compile(r"^\W*(?:The )?Project Gutenberg(?:'s| e-?(?:book|text))", re.I | re.M)
#: Around 2004, directions for finding other books followed the licence's last words.
_LICENCE_END = re.compile(r"to\s+hear\s+about\s+new\s+eBooks\.(?:.{0,2000}GUTINDEX\.ALL)?", re.DOTALL)
_LONGEST_HEADER = 50_000
_PRODUCERS_NOTE = re.compile(
    r"""^\W*(?:Produced|Prepared|Transcribed|Scanned|Digiti[sz]ed)\ (?:by|from)\b
      | (?i:project\ gutenberg|transcriber|\be-?(?:text|book)s?\b|proofread|https?://|www\.|standard\ ebooks
           |-h\.(?:htm|zip)|html\ version
           |typographical\ errors|(?:u\.s\.|states)\ copyright|all\ rights\ reserved)""",
    re.VERBOSE,
)
_NOTE_OPENING = re.compile(
    r"\[(?:Footnote|Illustration|Sidenote|Transcriber|Editor|Redactor|Note\b|Picture|(?:Part|Book|Sect)\b)",
    re.I,
)
_BRACKET = re.compile(r"[\[\]]")
_LONGEST_NOTE = 20_000
_FOOTNOTE = re.compile(r"\s*(?:[\[{]\w{1,3}[\]}]|\*+ ?\w|\(\*|Footnote\b)")
_REFERENCE = re.compile(r" ?(?:\[(?:\d+\w?|[A-Za-z]|\*+|Pg\.? ?\w+)\]|\{\d+\w?\})|(?<=[\w.,;\"])\*+(?!\w)")
_BACK_MATTER = re.compile(r"\W*(?:INDEX|BIBLIOGRAPHY|(?:END)?NOTES|TRANSCRIBER'S NOTES?)\W*", re.I)
_HEADING = re.compile(r"(?:CHAPTER|Chapter|CHAP\.|BOOK|PART|Part|SECTION|Section|VOLUME|LETTER) [\dIVXLC]+\b")
_LAYOUT = re.compile(r"\||\+--|\S {4,}\S|(?:\. ){5}|\.{6}|\[Greek")
_SECTION_NUMBER = re.compile(r"^(?:§ ?|Sect?\. )?(?:\d{1,4}A?|[IVX]{2,6})\.(?: |--)(?=[A-Z\"'])")
_EMPHASIS = re.compile(r"(?<!\w)([=*~])(?=\w)([^=*~]{1,200})(?<=\S)\1(?!\w)")
_ITALICS = re.compile(r"_|</?(?:i|b|em|sc)>")
_PROSE_END = re.compile(r"(?:[.?!:;,]|--)[\"')\]]*$")
_SPACED_CLOSING_QUOTES = re.compile(r"(?<=[.?!-])(?: ?[\"']){1,3}$")
# A dash that breaks off a speech, or blanks a word (`Mr. B-- said`, `a d---- fool`), keeps the next space.
_DASH = re.compile(r"(?P<initial>\b[A-Z]|(?<![\w'])[a-z](?=---))-{2,}| ?-{2,}(?: (?![\"']))?| - ")
#: The words that titles and names leave in lower case.
_MINOR_WORD = re.compile(
    r"a|an|the|and|or|nor|but|as|at|by|in|of|on|to|for|from|with|without|into|upon|over|under|about|after"
    r"|before|against|among|between|concerning|continued|concluded|versus|vs?|its|etc|d[aeiu]|l[ae]|v[ao]n"
)
_PLAIN_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‘’`", "'")
    | dict.fromkeys("—―⸺⸻", "--")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
    | {"…": "...", "\u2010": "-", "\u2011": "-"}
)


def is_gutenberg(text: str) -> bool:
    """Whether `text` has Project Gutenberg's markers, or opens with a note by its volunteers."""
    # A sentence about the project may wrap so that a line starts with "end of the Project Gutenberg".
    has_marker = any(not marker[0].startswith("end") for marker in _MARKER.finditer(text))
    return has_marker or bool(_VOLUNTEERS_OPENING.match(text))


def split_books(text: str) -> Iterator[tuple[str, bool]]:
    """The parts of a file but for headers and licences, each with whether it is a book.

    The others are what someone put before a header or after a licence.
    """
    markers = list(_MARKER.finditer(text))
    for before, after in zip([None, *markers], [*markers, None], strict=True):
        part = text[before.end() if before else 0 : after.start() if after else None]
        is_header = after and after["start"] and len(part) < _LONGEST_HEADER
        if before["start"] if before else not is_header:
            yield part, True
            continue
        licence_end, header_start = _LICENCE_END.search(part), _HEADER_START.search(part)
        if (licence_end or not before) and (header_start or not after):
            yield part[licence_end.end() if licence_end else 0 : header_start and header_start.start()], False


def book_paragraphs(text: str) -> Iterator[str]:
    """The prose paragraphs of every book in `text`, each on one line and in plain typography."""
    for part, is_book in split_books(text.replace("\r\n", "\n")):
        if is_book:
            yield from _body_paragraphs(_without_notes(part))


def _body_paragraphs(body: str) -> Iterator[str]:
    position = 0
    for block in _blocks(body):
        position += len(block)
        # An index or end notes close a book; the same heading early on is a line of its contents.
        if position > 0.85 * len(body) > 20_000 and _BACK_MATTER.fullmatch(block):
            return
        if _FOOTNOTE.match(block) or _LAYOUT.search(block) or _is_set_in_lines(block):
            continue
        paragraph = _without_markup(plain_typography(block))
        if _is_prose(paragraph):
            yield paragraph


def plain_typography(paragraph: str) -> str:
    """One single-spaced line, with straight quotation marks, ``--`` for every dash and ``...``."""
    if not paragraph.isascii() or "`" in paragraph:
        paragraph = unicodedata.normalize("NFC", paragraph).translate(_PLAIN_TYPOGRAPHY)
        paragraph = re.sub(r"(?<=\d)–(?=\d)", "-", paragraph).replace("–", "--")
    paragraph = " ".join(re.sub(r"(?<=[a-z]-)\n\s*(?=[a-z])", "", paragraph).split())
    if "--" in paragraph or " - " in paragraph:
        paragraph = _DASH.sub(lambda dash: f"{dash['initial'] or ''}--", paragraph)
        paragraph = re.sub(r"-{3,}", "--", paragraph)
    if ".." in paragraph or ". ." in paragraph:
        paragraph = re.sub(r" ?\.(?: ?\.){2,}", "...", paragraph)
    return paragraph


def trimmed(paragraph: str) -> str:
    """Without a section's number at its start, or a space between the quotation marks at its end."""
    paragraph = " ".join(_SECTION_NUMBER.sub("", paragraph).split())
    return _SPACED_CLOSING_QUOTES.sub(lambda quotes: quotes[0].replace(" ", ""), paragraph)


def _without_notes(text: str) -> str:
    """Drop ``[Footnote ...]`` and its kin, which may hold brackets and paragraphs of their own."""
    pieces, position = [], 0
    while note := _NOTE_OPENING.search(text, position):
        pieces.append(text[position : note.start()].rstrip(" "))
        depth = 0
        for bracket in _BRACKET.finditer(text, note.start(), note.start() + _LONGEST_NOTE):
            depth += 1 if bracket[0] == "[" else -1
            if depth == 0:
                position = bracket.end()
                break
        else:
            position = (text + "\n\n").index("\n\n", note.end())
    return "".join(pieces) + text[position:]


def _blocks(body: str) -> list[str]:
    blocks = re.split(r"\n\s*\n", body)
    lines = body.splitlines()
    # Some editors save a paragraph a line, with no blank lines between.
    if len(lines) > 2 * len(blocks) and sum(len(line) > 200 for line in lines) > len(lines) / 10:
        return lines
    return blocks


def _is_set_in_lines(block: str) -> bool:
    """Verse, a list of contents or an index: lines that end where their writer chose."""
    lines = [line.strip() for line in block.strip().splitlines()]
    if len(lines) < 2:
        return False
    capitals = sum(line.lstrip("\"'“‘_(")[:1].isupper() for line in lines[1:])
    short = sum(len(line) < 50 for line in lines[:-1])
    if sum(line.rstrip(".,;")[-1:].isdigit() for line in lines) > len(lines) / 2:
        return True
    return capitals >= 0.75 * (len(lines) - 1) and (short >= len(lines) / 2 or capitals >= 4)


def _without_markup(paragraph: str) -> str:
    return trimmed(_REFERENCE.sub("", _EMPHASIS.sub(r"\2", _ITALICS.sub("", paragraph))))


def _is_prose(paragraph: str) -> bool:
    if (
        not _PROSE_END.search(paragraph[-12:])
        or _HEADING.match(paragraph)
        or _PRODUCERS_NOTE.search(paragraph)
    ):
        return False
    if (
        len(paragraph.encode("ascii", "ignore")) < 0.8 * len(paragraph)
        or paragraph[0] + paragraph[-1] == "[]"
    ):
        return False
    words = paragraph.split()
    lower_case = sum(word[0].islower() for word in words)
    if paragraph[0] in "\"'":
        return paragraph != paragraph.upper()
    return lower_case > 0.4 * len(words) or _is_sentence_of_names(paragraph)


def _is_sentence_of_names(paragraph: str) -> bool:
    """``Lady Knollys smiled.``, but not a title, a date line or an entry in a catalogue."""
    if re.search(r"\d|[A-Z]{2}", paragraph):
        return False
    words = (word.rstrip(".,;:?!\"')-") for word in paragraph.split())
    return any(word[:1].islower() and not _MINOR_WORD.fullmatch(word) for word in words)
