import os
import subprocess
import sys
from pathlib import Path

import pytest

import fairseq_styleeq
from fairseq_styleeq.cli.main import COMMANDS, main


def python(*args, **options):
    return subprocess.run([sys.executable, *args], text=True, check=False, **options)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: styleeq {command}")


@pytest.mark.parametrize(
    ("argv", "cause"),
    [(["rewrite"], "transfer"), (["user-dir", "--fast"], "--fast"), (["export", "a.pt"], "--out")],
)
def test_a_bad_command_line_gets_one_line_and_status_2(argv, cause, capsys):
    assert main(argv) == 2
    output = capsys.readouterr()
    assert output.out == ""
    assert output.err.count("\n") == 1
    assert cause in output.err


def test_user_dir_is_the_package(capsys):
    assert main(["user-dir"]) == 0
    assert Path(capsys.readouterr().out.strip()).samefile(Path(fairseq_styleeq.__file__).parent)


def test_a_missing_extra_is_named():
    program = (
        "import sys; sys.modules['torch'] = None; from fairseq_styleeq.cli.main import main; "
        "sys.exit(main(['export', 'a.pt', '--out', 'bundle']))"
    )
    result = python("-c", program, capture_output=True)
    assert result.returncode == 2
    assert "fairseq-styleeq[train]" in result.stderr


def test_running_out_of_memory_is_named(monkeypatch, capsys):
    monkeypatch.setattr("fairseq_styleeq.cli.user_dir.run", lambda args: bytearray(1 << 60))
    assert main(["user-dir"]) == 2
    assert "out of memory" in capsys.readouterr().err


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    result = python("-m", "fairseq_styleeq", "user-dir", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, "")


def test_importing_the_package_loads_nothing_heavy():
    program = (
        "import sys, fairseq_styleeq; print({'numpy', 'onnxruntime', 'torch', 'fairseq'} & set(sys.modules))"
    )
    assert python("-c", program, capture_output=True).stdout == "set()\n"


@pytest.mark.parametrize("name", fairseq_styleeq.__all__)
def test_public_names_are_there(name):
    assert getattr(fairseq_styleeq, name).__name__ == name
