"""What formatting says about a text: whether it is a heading, code, hidden or struck out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

#: A child of `w:pPr` or `w:rPr`: its name and its attributes, all without their namespace.
Setting = tuple[str, tuple[tuple[str, str], ...]]

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# What follows one of these in a style's name says where the style is used, not what it is.
_PLACING = {"after", "before", "below", "following", "no", "non", "under", "without"}
_NOT_PROSE = re.compile(
    r"(?:sub)*(?:head(?:ing|line)?|title)s?|toc|index|caption|bibliography|figures|authorities"
    r"|(?:source)?code(?:block)?|verbatim|preformatted"
)
_MONOSPACED = re.compile(
    r"courier|consol|menlo|monaco|mono(?:space|\b)|\bcode\b|lucida sans typewriter", re.IGNORECASE
)
_OFF = {"0", "false", "off"}
# Levels 0 to 8 are those of headings.
_BODY_LEVEL = "9"


class Format(NamedTuple):
    """The settings that matter here. `code_font` is the name of the font if it is monospaced."""

    named_apart: bool = False
    in_outline: bool = False
    hidden: bool = False
    struck: bool = False
    code_font: str = ""

    def updated(self, settings: Iterable[Setting]) -> Format:
        """This format with `settings` laid over it."""
        new: dict[str, Any] = {}
        for name, pairs in settings:
            attributes = dict(pairs)
            value = attributes.get("val", "")
            if name == "outlineLvl":
                new["in_outline"] = value != _BODY_LEVEL
            elif name == "vanish":
                new["hidden"] = value not in _OFF
            elif name in ("strike", "dstrike"):
                new["struck"] = new.get("struck") or value not in _OFF
            elif name == "rFonts" and attributes.keys() & {"ascii", "asciiTheme"}:
                font = "" if "asciiTheme" in attributes else attributes["ascii"]
                new["code_font"] = font if _MONOSPACED.search(font) else ""
        return self._replace(**new)


class _Style(NamedTuple):
    name: str
    based_on: str | None
    settings: list[Setting]


class Styles:
    """A document's styles. Their ids are in the language of the user's Word; built-in names are English."""

    def __init__(self, root: Any) -> None:
        self._styles: dict[str | None, _Style] = {}
        self._default_id: str | None = None
        self._defaults = Format().updated(_settings(root, "{*}docDefaults/*/*/*"))
        for element in root.iterfind("{*}style"):
            _, pairs = setting(element.tag, element.attrib)
            attributes, children = dict(pairs), _settings(element, "*")
            style_id = attributes.get("styleId", "")
            self._styles[style_id] = _Style(
                value_of(children, "name") or style_id,
                value_of(children, "basedOn"),
                _settings(element, "{*}pPr/*") + _settings(element, "{*}rPr/*"),
            )
            if attributes.get("type") == "paragraph" and attributes.get("default", "0") not in _OFF:
                self._default_id = style_id

    def paragraph(self, settings: Iterable[Setting]) -> Format:
        """The format of a paragraph whose `w:pPr` has `settings`."""
        style_id = value_of(settings, "pStyle") or self._default_id
        return self._styled(self._defaults, style_id).updated(settings)

    def run(self, paragraph: Format, settings: Iterable[Setting]) -> Format:
        """The format of a run in `paragraph` whose `w:rPr` has `settings`."""
        return self._styled(paragraph, value_of(settings, "rStyle")).updated(settings)

    def _styled(self, format: Format, style_id: str | None) -> Format:
        lineage: dict[str, _Style] = {}
        while style_id and style_id not in lineage:
            lineage[style_id] = self._styles.get(style_id, _Style(style_id, None, []))
            style_id = lineage[style_id].based_on
        for style in reversed(lineage.values()):
            format = format.updated(style.settings)
            format = format._replace(named_apart=_is_named_apart(style.name, inherited=format.named_apart))
        return format


def _is_named_apart(name: str, *, inherited: bool) -> bool:
    """Whether a style's name is that of something other than prose.

    >>> [_is_named_apart(name, inherited=False) for name in ("PartTitle", "Body After Heading", "Postcode")]
    [True, False, False]
    """
    for word in map(str.lower, _NAME_WORD.findall(name)):
        if word in _PLACING:
            break
        if _NOT_PROSE.fullmatch(word):
            return True
        inherited = inherited and word != "body"
    return inherited


def local_name(name: str) -> str:
    """A name without its namespace, which differs between the format's strict and transitional forms."""
    return name.rpartition("}")[2]


def setting(name: str, attributes: Mapping[str, str]) -> Setting:
    """An element as a setting."""
    return local_name(name), tuple([(local_name(key), value) for key, value in attributes.items()])


def value_of(settings: Iterable[Setting], name: str) -> str | None:
    """The `w:val` of the setting called `name`."""
    return next((dict(pairs).get("val") for each, pairs in settings if each == name), None)


def _settings(element: Any, path: str) -> list[Setting]:
    return [setting(child.tag, child.attrib) for child in element.iterfind(path)]
