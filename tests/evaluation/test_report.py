import json
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.bootstrap import Interval
from fairseq_styleeq.evaluation.report import HeatMap, Plot, Report, Table

ROWS = [["a|b", Interval(1.234, 1.0, 2.0), np.int64(1200), 0.04567], ["c", None, 3, float("nan")]]
TABLE = Table(
    "Scores", ["System", "BLEU", "Verses", "p"], ROWS, digits={"p": 3}, sample_size=1200, note="Note."
)


class Page(HTMLParser):
    def __init__(self, report):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(report.to_html())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += text


def test_json_keeps_full_precision_and_is_strict(tmp_path):
    json_path, html_path = Report("T", [TABLE], {"data": Path("bible"), "seed": np.int64(1)}).write(
        tmp_path / "new"
    )
    saved = json.loads(json_path.read_text("utf-8"), parse_constant=pytest.fail)
    assert (saved["format_version"], saved["settings"]) == (1, {"data": "bible", "seed": 1})
    assert saved["sections"][0]["sample_size"] == 1200
    assert saved["sections"][0]["rows"] == [
        ["a|b", {"value": 1.234, "low": 1, "high": 2}, 1200, 0.04567],
        ["c", None, 3, None],
    ]
    assert "1.23 [1.00, 2.00]" in html_path.read_text("utf-8")


def test_text_is_an_aligned_markdown_table():
    assert Report("T", [TABLE]).to_text().splitlines() == [
        "## Scores (n = 1,200)",
        "",
        "| System |              BLEU | Verses |     p |",
        "| ------ | ----------------- | ------ | ----- |",
        r"| a\|b   | 1.23 [1.00, 2.00] |  1,200 | 0.046 |",
        "| c      |                 - |      3 |     - |",
        "",
        "Note.",
    ]


def test_text_in_any_field_stays_text():
    def report(text):
        table = Table(text, [text], [[text]], note=text)
        grid = HeatMap(text, [text], [text], [[1.0]], corner=text)
        return Report(text, [table, grid, Plot(text, text, text, {text: [(0, 1), (1, 2)]})], {text: text})

    markup = '"><em title="x">&amp;</em>'
    plain, marked = Page(report("PLAIN")), Page(report(markup))
    assert [(tag, list(names)) for tag, names in marked.elements] == [
        (tag, list(names)) for tag, names in plain.elements
    ]
    assert marked.text == plain.text.replace("PLAIN", markup)


def test_a_heat_map_shades_by_size_and_sign():
    page = Page(Report("T", [HeatMap("H", ["a"], list("wxyz"), [[10.0, 5.0, -10.0, None]])]))
    shades = [attributes.get("style") for tag, attributes in page.elements if tag == "td"]
    assert len(set(shades)) == 4
    assert shades[-1] is None


@pytest.mark.parametrize(
    "points", [[(2, 2)], [(-3, 0.001), (0, float("nan")), (3, 0.002)], [(0, -5), (1e6, 7)]]
)
def test_plotted_points_lie_inside_the_picture(points):
    page = Page(Report("T", [Plot("P", "x", "y", {"full": points, "empty": []})]))
    line = next(attributes["points"] for tag, attributes in page.elements if tag == "polyline")
    drawn = np.array([point.split(",") for point in line.split()], dtype=float)
    assert len(drawn) == np.isfinite(points).all(axis=1).sum()
    assert ((drawn >= 0) & (drawn <= [640, 350])).all()


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StyleEQError, match="cannot write the report"):
        Report("T").write(tmp_path / "file")
