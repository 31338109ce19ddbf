"""What the first cell of a student's notebook calls."""

from lectures_lib.notebook.checks import report_failures


def start() -> None:
    """Let the run go on after a check that does not hold."""
    report_failures()
