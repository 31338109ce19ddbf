"""When the bar appears, and what it needs. test_workers.py has it on workers and in a notebook."""

import subprocess
import sys

import pytest

from lectures_lib import simulate
from lectures_lib.bandits import UCB, BernoulliBandit
from lectures_lib.simulation.progress import progress_bar


@pytest.fixture(autouse=True)
def bars_allowed(monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)


def test_the_bar_appears_after_two_seconds_with_the_steps_so_far(monkeypatch, capsys):
    monkeypatch.setattr("lectures_lib.simulation.progress.monotonic", iter([5, 6.9, 7]).__next__)
    with progress_bar("UCB", 900, True) as advance:
        advance(300)
        assert capsys.readouterr().err == ""
        advance(0)
        assert "300/900" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("progress", "disable", "shown"), [(True, "", True), (False, "", False), (True, "1", False)]
)
def test_long_work_shows_a_bar_unless_told_not_to(progress, disable, shown, monkeypatch, capsys):
    monkeypatch.setattr("lectures_lib.simulation.progress._DELAY", 0)
    monkeypatch.setenv("TQDM_DISABLE", disable)
    simulate(BernoulliBandit([0.9, 0.8]), UCB(), horizon=100, runs=10, progress=progress)
    assert ("/1.00k" in capsys.readouterr().err) == shown


def test_short_work_makes_no_bar_not_even_a_hidden_one(monkeypatch):
    made = []
    monkeypatch.setattr("lectures_lib.simulation.progress.monotonic", lambda: 0)
    monkeypatch.setattr("tqdm.std.tqdm.__init__", lambda *_, **__: made.append(1))
    simulate(BernoulliBandit([0.9, 0.8]), UCB(), horizon=100, runs=10)
    assert not made


IN_A_BROWSER = """
import sys, threading
from lectures_lib.simulation import progress

sys.platform, progress._DELAY = "emscripten", 0
del threading.Thread.start
with progress.progress_bar("UCB", 900, True) as advance:
    advance(300)
assert "multiprocessing.synchronize" not in sys.modules
"""


def test_the_bar_needs_no_thread_and_no_lock_between_processes():
    # In a new process, since tqdm keeps its thread and its lock from one bar to the next.
    command = [sys.executable, "-W", "error", "-c", IN_A_BROWSER]
    outcome = subprocess.run(command, text=True, capture_output=True)
    assert outcome.returncode == 0, outcome.stderr
    assert "300/900" in outcome.stderr
