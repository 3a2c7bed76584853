"""Filled-in sheets to the paper's Tables 8 and 9."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from pathlib import Path

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.bootstrap import interval
from fairseq_styleeq.evaluation.literary.study_sheets import ANSWER, FLUENCY, ID, TASKS, Item
from fairseq_styleeq.evaluation.report import Cell, Table
from fairseq_styleeq.text.decoding import read_text

_SUFFIXES = (".csv", ".tsv", ".txt")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
# An id in a cell of several lines. The sentences of a sheet have one line each.
_SWALLOWED_ROW = re.compile(r"\n(?:.*[,;\t])?[ \"]*q[a-hkmnprstw]{9}\b")


def read_answers(path: Path, items: Mapping[str, Item]) -> dict[str, str]:
    """One annotator's answers by id, from a sheet or a folder of sheets. Rows left blank are skipped."""
    files = [path]
    if path.is_dir():
        files = sorted(
            file for file in path.iterdir() if file.name[0] not in ".~" and file.stem != "instructions"
        )
        saved = [file for file in files if file.suffix.lower() in _SUFFIXES]
        # A workbook beside its blank sheet holds the answers that the sheet lacks.
        stems = {file.stem for file in saved if any(cell for _, _, cell, _ in _rows(file))}
        files = saved + [
            file for file in files if file.suffix.lower() in _WORKBOOKS and file.stem not in stems
        ]
    answers: dict[str, str] = {}
    for file in files:
        for place, name, cell, unheaded in _rows(file):
            choices = {_plain(choice) for choice in items[name].choices} if name in items else set()
            if not cell:
                if choices.intersection(map(_plain, unheaded)):
                    raise StyleEQError(f"{place} has its answer in another column; move it under {ANSWER!r}")
                continue
            if name not in items:
                raise StyleEQError(
                    f"{place} has the unknown id {name!r}; "
                    "delete the row if it is no question, or use the key of this sheet's study"
                )
            answer = _plain(cell)
            if answer not in choices:
                raise StyleEQError(
                    f"{place} has the answer {cell!r}; write one of: {', '.join(items[name].choices)}"
                )
            if answers.setdefault(name, answer) != answer:
                raise StyleEQError(f"{place} contradicts an earlier answer; give each annotator a folder")
    if not answers:
        raise StyleEQError(f"{path} holds no answers; fill in the sheets and save them as CSV")
    return answers


def _plain(answer: str) -> str:
    """`Gothic.` is `gothic`, and `3,0` is `3`."""
    return re.sub(r"(?<=^\d)[.,]0+$|\.$", "", unicodedata.normalize("NFKC", answer).casefold())


def _rows(file: Path) -> Iterator[tuple[str, str, str, list[str]]]:
    """Each row's place, id, answer and cells without a heading, in any delimiter and order of columns."""
    if file.suffix.lower() in _WORKBOOKS:
        raise StyleEQError(f"{file} is a workbook; save it as CSV")
    text = read_text(file)
    for delimiter in ",;\t":
        header: list[str] = []
        number = 0
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            for number, row in enumerate(reader, 1):
                cells = [cell.strip() for cell in row]
                if not header:
                    names = [cell.lower() for cell in cells]
                    header = names if ID in names and ANSWER in names else []
                    if header.count(ANSWER) > 1:
                        raise StyleEQError(f"{file} has two columns {ANSWER!r}; give each annotator a sheet")
                    continue
                if any(_SWALLOWED_ROW.search(cell) for cell in cells):
                    raise csv.Error("a cell holds the next row")
                values = dict(zip(header, cells, strict=False))
                unheaded = [cell for name, cell in zip_longest(header, cells, fillvalue="") if not name]
                yield f"row {number} of {file}", values.get(ID, "").lower(), values.get(ANSWER, ""), unheaded
        except csv.Error as error:
            if header:
                raise StyleEQError(
                    f"{file} has an unclosed quotation mark at or after row {number}; close it, or delete it"
                ) from error
        if header:
            return
    raise StyleEQError(f"{file} has no columns {ID!r} and {ANSWER!r}; keep a sheet's first row")


def study_tables(items: Mapping[str, Item], annotators: Mapping[str, Mapping[str, str]]) -> list[Table]:
    """Mean fluency, and the accuracy of naming the style, for each annotator's answers."""
    conditions: dict[tuple[str, str, str], list[str]] = {}
    for name, item in items.items():
        conditions.setdefault((item.task, item.kind, item.system), []).append(name)
    fluency: list[list[Cell]] = []
    accuracy: list[list[Cell]] = []
    for task, kind, system in sorted(
        conditions, key=lambda each: (TASKS.index(each[0]), bool(each[2]), each)
    ):
        names = conditions[task, kind, system]
        values = [
            [_value(items[name], answers[name]) for name in names if name in answers]
            for answers in annotators.values()
        ]
        answered = f"{sum(map(len, values))} of {len(names) * len(annotators)}"
        means = [interval(each) if each else None for each in values]
        if task == FLUENCY:
            fluency.append([kind, system or "-", answered, *means])
        else:
            accuracy.append([task, system or "-", answered, 1 / len(items[names[0]].choices), *means])
    return [
        Table("Table 8: fluency from 0 to 5", ["Sentences", "System", "Answered", *annotators], fluency),
        Table("Table 9: the style is named", ["Task", "System", "Answered", "Chance", *annotators], accuracy),
    ]


def _value(item: Item, answer: str) -> float:
    return float(answer) if item.task == FLUENCY else float(answer == _plain(item.target))
