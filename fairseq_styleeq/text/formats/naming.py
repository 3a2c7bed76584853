"""Which format a text is in, by its name or else its first lines, and the formats that are refused."""

from __future__ import annotations

import re
from pathlib import PurePath

from fairseq_styleeq.errors import StyleEQError

#: The suffixes of each format that is read.
FORMAT_SUFFIXES = {
    "text": (".txt", ".text"),
    "markdown": (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".rmd", ".qmd"),
    "html": (".html", ".htm", ".xhtml"),
    "srt": (".srt",),
    "vtt": (".vtt",),
}
_OPENINGS = {
    "html": r"(?is)(?:<\?xml[^>]*>\s*|<!--.{0,999}?-->\s*){0,3}<(?:!doctype html|html[\s>]|head>|body[\s>])",
    "srt": r"\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->",
    "vtt": r"WEBVTT(?:\s|$)",
}
# Read as prose, these would have their keys, columns or commands reworded.
_REFUSED_SUFFIXES = {
    "JSON": "json jsonl ndjson json5 jsonc geojson ipynb",
    "a table": "csv tsv tab psv",
    "LaTeX": "tex latex ltx sty cls bib rnw",
    "XML": "xml svg xsl xslt rss atom opml plist resx dita fb2 fodt tmx xlf xliff",
    "a file of settings": "yaml yml toml ini cfg conf env properties lock",
    "a file of translations": "po pot strings arb ftl",
    "a file of subtitles other than SRT or WebVTT": "ass ssa sub sbv smi sami stl scc ttml dfxp itt lrc",
    "in another markup language": "rst adoc asciidoc org textile wiki mediawiki typ pod texi eml mbox",
    "source code": """asm astro bash bat c cc cjs clj cmake cmd cpp cs css cxx dart diff el erb erl ex exs f90
        go gradle graphql groovy h hbs hpp hs j2 java jinja jl js jsp jsx kt kts less liquid lisp lua m mjs mk
        ml mm njk patch php pl pm proto ps1 py pyi pyx r rb rs sass scala scss sh sql svelte swift tf ts tsx
        twig vb vue zig zsh""",
}
_REFUSED_NAMES = ("makefile", "dockerfile", "gemfile", "rakefile", "cmakelists.txt")
_REFUSED_OPENINGS = {
    "JSON": r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*,\s*"',
    "LaTeX": r"(?:%.*\s+){0,99}\\documentclass\b",
    "XML": r"<\?xml\s",
    "a file of subtitles other than SRT or WebVTT": r"\[Script Info\]|\d+:\d\d:\d\d\.\d+,\d+:|\{\d+\}\{\d+\}",
    "source code": r"#!/|<\?php\s",
}


def format_of(name: str, head: str) -> str | None:
    """The format of a text that starts with `head`, or None if it may be either plain text or Markdown."""
    path, head = PurePath(name.lower()), head.lstrip()
    named = next((format for format, suffixes in FORMAT_SUFFIXES.items() if path.suffix in suffixes), None)
    kinds = [kind for kind, suffixes in _REFUSED_SUFFIXES.items() if path.suffix[1:] in suffixes.split()]
    kinds += ["source code"] * (path.name in _REFUSED_NAMES)
    if not kinds and named in (None, "text"):
        if shown := [format for format, opening in _OPENINGS.items() if re.match(opening, head)]:
            return shown[0]
        kinds = [kind for kind, opening in _REFUSED_OPENINGS.items() if re.match(opening, head)]
    if kinds:
        raise StyleEQError(
            f"{name} is {kinds[0]}, which a rewrite would corrupt; give its prose alone, "
            "or read it as plain text with --input-format text"
        )
    return named
