"""Tables and plots with their sample sizes and settings, saved as one JSON file and one HTML page."""

from __future__ import annotations

import dataclasses
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.report.page import render_page
from fairseq_styleeq.evaluation.report.sections import Cell, HeatMap, Plot, Section, Table, heading
from fairseq_styleeq.files import replacing

__all__ = ["Cell", "HeatMap", "Plot", "Report", "Section", "Table"]

FORMAT_VERSION = 1


@dataclass
class Report:
    """What one evaluation measured, and the settings that it takes to measure it again."""

    title: str
    sections: list[Section] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> str:
        """Return every figure at full precision. Numbers that are not finite become null."""
        sections = [{"kind": type(section).__name__.lower(), **_plain(section)} for section in self.sections]
        content = {
            "format_version": FORMAT_VERSION,
            "title": self.title,
            "settings": _plain(self.settings),
            "sections": sections,
        }
        return json.dumps(content, ensure_ascii=False, indent=1) + "\n"

    def to_text(self) -> str:
        """Return the tables and heat maps as Markdown with aligned columns, for a terminal or a document."""
        tables = [
            s.as_table() if isinstance(s, HeatMap) else s for s in self.sections if not isinstance(s, Plot)
        ]
        return "\n".join(_markdown(table) for table in tables)

    def to_html(self) -> str:
        """Return one page with every section, and the settings last."""
        settings = Table("Settings", ["Setting", "Value"], [[k, str(v)] for k, v in self.settings.items()])
        return render_page(self.title, [*self.sections, settings] if self.settings else self.sections)

    def write(self, folder: str | Path) -> tuple[Path, Path]:
        """Write `report.json` and `report.html` into `folder`, and return their paths."""
        json_path, html_path = Path(folder, "report.json"), Path(folder, "report.html")
        try:
            json_path.parent.mkdir(parents=True, exist_ok=True)
            for path, text in ((json_path, self.to_json()), (html_path, self.to_html())):
                with replacing(path) as draft:
                    draft.write_text(text, encoding="utf-8")
        except OSError as error:
            raise StyleEQError(
                f"cannot write the report to {folder} ({error.strerror}); name a folder that you can write to"
            ) from error
        return json_path, html_path


def _markdown(table: Table) -> str:
    rows = [
        [" ".join(cell.split()).replace("|", "\\|") for cell in row]
        for row in (table.columns, *table.formatted())
    ]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    pads = [str.rjust if table.is_numeric(index) else str.ljust for index in range(len(widths))]
    lines = [
        "| " + " | ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True)) + " |"
        for row in rows
    ]
    return "\n\n".join(filter(None, [f"## {heading(table)}", "\n".join(lines), table.note])) + "\n"


def _plain(value: Any) -> Any:
    """Turn dataclasses, NumPy values and paths into what JSON can hold."""
    if dataclasses.is_dataclass(value):
        return {member.name: _plain(getattr(value, member.name)) for member in dataclasses.fields(value)}
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)
