"""The code cell with which every student's notebook starts, wherever it is opened."""

from lectures_lib._extras import DISTRIBUTION


def first_cell(advice: str) -> str:
    """The cell's source. `advice` says how to install the library, if that is missing."""
    lines = "\n".join(f"        {line + chr(10)!r}" for line in advice.splitlines())
    return f"""\
# Run this cell first. It loads the book's library.
import sys

if sys.platform == "emscripten":  # Python is running in your browser
    import piplite

    await piplite.install("{DISTRIBUTION}")
try:
    from lectures_lib.notebook import student
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"{{error}}.\\n"
{lines}
    ) from None
student.start()"""
