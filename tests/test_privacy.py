"""Nothing leaves the machine, and nothing of the user's is left lying about on it."""

import os
import signal
import subprocess
import sys
import time

import pytest

from fairseq_styleeq.signals import exiting_on_signals

SENTENCE = "I didn't know why he had come."
STYLEEQ = [sys.executable, "-m", "fairseq_styleeq"]
# Faithful mode runs on ONNX Runtime, and the rewriter on CTranslate2.
BOTH_RUNTIMES = f"""
from fairseq_styleeq import transfer
for mode in ("faithful", "rewrite"):
    transfer({SENTENCE!r}, to="gothic", mode=mode)
"""


def run_in(home, command):
    """With none of the switches that this process has set, or by which a library knows that it is in CI."""
    environment = {"HOME": str(home), "TMPDIR": str(home), "PATH": os.environ["PATH"]}
    subprocess.run(command, env=environment, check=True, capture_output=True)


@pytest.mark.parametrize(
    "command",
    [
        [*STYLEEQ, "transfer", "--to", "gothic", "--mode", "faithful", SENTENCE],
        [sys.executable, "-c", BOTH_RUNTIMES],
    ],
    ids=["command", "python"],
)
def test_a_run_leaves_an_empty_home_empty(tmp_path, command):
    run_in(tmp_path, command)
    assert list(tmp_path.iterdir()) == []


def test_the_hub_finds_its_telemetry_turned_off(tmp_path):
    program = "import fairseq_styleeq, huggingface_hub.constants as hub; assert hub.HF_HUB_DISABLE_TELEMETRY"
    run_in(tmp_path, [sys.executable, "-c", program])


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_killed_command_leaves_the_old_file_and_no_draft(tmp_path, stop):
    path = tmp_path / "chapter.txt"
    path.write_text("old")
    with subprocess.Popen(
        [*STYLEEQ, "transfer", "--to", "gothic", "--strength", "0", "--lines", "-o", path],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),  # The tests may run under nohup.
    ) as process:
        process.stdin.write(f"{SENTENCE}\n".encode() * 3000)
        process.stdin.flush()
        while not any(draft.stat().st_size for draft in tmp_path.glob(".*")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(stop)
        assert process.wait() == 128 + stop
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_a_programs_own_handling_of_signals_is_left_as_it_was():
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN), signal.getsignal(signal.SIGTERM)
    try:
        with exiting_on_signals():
            assert signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
        assert signal.getsignal(signal.SIGTERM) is before[1]
    finally:
        signal.signal(signal.SIGHUP, before[0])
