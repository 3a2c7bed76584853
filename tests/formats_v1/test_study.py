"""A study's key and a report of version 1."""

import json

from fairseq_styleeq.cli.main import main


def test_a_key_gives_the_report_that_it_gave(stored):
    assert main("evaluate study score study/key.json study/answers.csv --report again".split()) == 0
    before, after = (json.loads((stored / name / "report.json").read_bytes()) for name in ("study", "again"))
    assert after == before
