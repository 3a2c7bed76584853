"""The parts of a report: tables, heat maps and plots."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from fairseq_styleeq.evaluation.bootstrap import Interval

Cell = str | int | float | Interval | None


@dataclass(frozen=True, kw_only=True)
class _Annotated:
    sample_size: int | None = None
    note: str = ""


@dataclass(frozen=True)
class Table(_Annotated):
    """Rows of cells. `digits` is the number of decimals shown, for all columns or by column name."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    digits: int | Mapping[str, int] = field(default=2, kw_only=True)

    def formatted(self) -> list[list[str]]:
        """Return the rows as people read them."""
        digits = self.digits
        places = [digits if isinstance(digits, int) else digits.get(name, 2) for name in self.columns]
        return [[format_cell(*pair) for pair in zip(row, places, strict=True)] for row in self.rows]

    def is_numeric(self, column: int) -> bool:
        return not any(isinstance(row[column], str) for row in self.rows)


@dataclass(frozen=True)
class HeatMap(_Annotated):
    """A grid of numbers, `values[row][column]`, shaded by size. `corner` names the two axes."""

    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float | None]]
    corner: str = field(default="", kw_only=True)
    digits: int = field(default=2, kw_only=True)

    def as_table(self) -> Table:
        rows: list[list[Cell]] = [[name, *row] for name, row in zip(self.rows, self.values, strict=True)]
        columns = [self.corner, *self.columns]
        return Table(
            self.title, columns, rows, digits=self.digits, sample_size=self.sample_size, note=self.note
        )


@dataclass(frozen=True)
class Plot(_Annotated):
    """Named series of (x, y) points, joined by lines unless `lines` is false."""

    title: str
    x_label: str
    y_label: str
    series: Mapping[str, Sequence[tuple[float, float]]]
    lines: bool = field(default=True, kw_only=True)


Section = Table | HeatMap | Plot


def format_cell(cell: Cell, digits: int = 2) -> str:
    """Show a cell: `12.35`, `1,024`, `12.35 [11.90, 12.81]`, or a dash for what was not measured."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Interval):
        value, low, high = (format_cell(number, digits) for number in (cell.value, cell.low, cell.high))
        return f"{value} [{low}, {high}]"
    if isinstance(cell, int | np.integer):
        return f"{cell:,}"
    return "-" if cell is None or not math.isfinite(cell) else f"{cell:.{digits}f}"


def heading(section: Section) -> str:
    """Return a section's title with its sample size."""
    return section.title if section.sample_size is None else f"{section.title} (n = {section.sample_size:,})"
