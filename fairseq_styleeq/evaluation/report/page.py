"""A report as one HTML page that loads nothing and runs nothing. All of its text is escaped here."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from html import escape

from fairseq_styleeq.evaluation.report.sections import HeatMap, Plot, Section, Table, format_cell, heading

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 70rem;
  margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin: 2.2rem 0 .5rem }
section { overflow-x: auto }
p { color: #4a5565; max-width: 48rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; text-align: left; vertical-align: top; border-bottom: 1px solid #dde2e8 }
thead th { border-bottom: 2px solid #8792a2 }
.number { text-align: right; white-space: nowrap }
svg { max-width: 44rem; font-size: 12px }
ul { list-style: none; padding: 0; margin: 0; display: flex; flex-wrap: wrap; gap: .2rem 1.2rem }
"""
# Okabe and Ito's colours, which colour-blind readers can tell apart; the marks tell longer lists apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKS = "●■▲◆▼"
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 620, 12, 300


def render_page(title: str, sections: Sequence[Section]) -> str:
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n<h1>{escape(title)}</h1>",
            *map(_section, sections),
            "</html>\n",
        ]
    )


def _section(section: Section) -> str:
    if isinstance(section, Table):
        body = _table(section)
    elif isinstance(section, HeatMap):
        body = _heat_map(section)
    else:
        body = _plot(section)
    note = f"<p>{escape(section.note)}</p>" if section.note else ""
    return f"<section>\n<h2>{escape(heading(section))}</h2>\n{body}\n{note}</section>"


def _table(table: Table) -> str:
    classes = [' class="number"' if table.is_numeric(index) else "" for index in range(len(table.columns))]

    def cells(tag: str, texts: Sequence[str]) -> str:
        return "".join(
            f"<{tag}{kind}>{escape(text)}</{tag}>" for kind, text in zip(classes, texts, strict=True)
        )

    return _grid(cells("th", table.columns), (cells("td", row) for row in table.formatted()))


def _heat_map(heat_map: HeatMap) -> str:
    """Shade gains blue and losses orange, more deeply the further they are from zero."""
    sizes = [abs(value) for row in heat_map.values for value in row if value and math.isfinite(value)]
    largest = max(sizes, default=1.0)

    def cell(value: float | None) -> str:
        shade = ""
        if value is not None and math.isfinite(value):
            hue = 205 if value >= 0 else 25
            shade = f' style="background: hsl({hue}, 75%, {98 - 42 * abs(value) / largest:.0f}%)"'
        return f'<td class="number"{shade}>{format_cell(value, heat_map.digits)}</td>'

    head = "".join(f'<th class="number">{escape(name)}</th>' for name in heat_map.columns)
    rows = zip(heat_map.rows, heat_map.values, strict=True)
    return _grid(
        f"<th>{escape(heat_map.corner)}</th>{head}",
        (f'<th scope="row">{escape(name)}</th>' + "".join(map(cell, values)) for name, values in rows),
    )


def _grid(head: str, rows: Iterable[str]) -> str:
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f"<table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody>\n</table>"


def _plot(plot: Plot) -> str:
    series = {
        name: [(x, y) for x, y in points if math.isfinite(x) and math.isfinite(y)]
        for name, points in plot.series.items()
    }
    x_ticks = _ticks([x for points in series.values() for x, _ in points])
    y_ticks = _ticks([y for points in series.values() for _, y in points])

    def across(x: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (x - x_ticks[0]) / (x_ticks[-1] - x_ticks[0]), 1)

    def down(y: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (y - y_ticks[0]) / (y_ticks[-1] - y_ticks[0]), 1)

    shapes = [
        f'<text x="{(_LEFT + _RIGHT) / 2}" y="{_BOTTOM + 40}">{escape(plot.x_label)}</text>',
        f'<text transform="translate(14 {(_TOP + _BOTTOM) / 2}) rotate(-90)">{escape(plot.y_label)}</text>',
    ]
    for x in x_ticks:
        shapes.append(f'<path d="M{across(x)} {_TOP}V{_BOTTOM}" stroke="#dde2e8"/>')
        shapes.append(f'<text x="{across(x)}" y="{_BOTTOM + 18}">{x:g}</text>')
    for y in y_ticks:
        shapes.append(f'<path d="M{_LEFT} {down(y)}H{_RIGHT}" stroke="#dde2e8"/>')
        shapes.append(f'<text x="{_LEFT - 8}" y="{down(y)}" dy="4" text-anchor="end">{y:g}</text>')

    legend = []
    for index, (name, points) in enumerate(series.items()):
        colour, mark = _COLOURS[index % len(_COLOURS)], _MARKS[index % len(_MARKS)]
        if plot.lines:
            path = " ".join(f"{across(x)},{down(y)}" for x, y in points)
            shapes.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        shapes.extend(
            f'<text x="{across(x)}" y="{down(y)}" dy="4" fill="{colour}">{mark}'
            f"<title>{escape(name)}: {x:.4g}, {y:.4g}</title></text>"
            for x, y in points
        )
        legend.append(f'<li><span style="color: {colour}">{mark}</span> {escape(name)}</li>')
    opening = f'<svg viewBox="0 0 640 350" text-anchor="middle" role="img" aria-label="{escape(plot.title)}">'
    return "\n".join([opening, *shapes, "</svg>", "<ul>", *legend, "</ul>"])


def _ticks(values: Sequence[float]) -> list[float]:
    """Return two or more round numbers, evenly spaced, that span `values`."""
    low, high = min(values, default=0.0), max(values, default=1.0)
    if math.isclose(low, high):
        low, high = low - 0.5, high + 0.5
    least = (high - low) / 7
    unit = 10.0 ** math.floor(math.log10(least))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
    return [step * index for index in range(math.floor(low / step), math.ceil(high / step) + 1)]
