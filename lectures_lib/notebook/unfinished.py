"""The errors of a handout that is not finished, put into words."""

import linecache
import traceback

from IPython.core.interactiveshell import ExecutionResult, InteractiveShell

from lectures_lib.notebook.notices import notice

_UNFINISHED = (NotImplementedError, NameError)
_LINES = 12  # of an error's message


def explain(error: BaseException) -> list[str]:
    """What went wrong, and in which line of the notebook."""
    if isinstance(error, NotImplementedError):
        return ["An answer still has its line `raise NotImplementedError()`. Replace it by code."]
    text = str(error) if isinstance(error, AssertionError) else f"{type(error).__name__}: {error}"
    lines = text.strip().splitlines()[:_LINES]
    ours = [
        (frame.f_code, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == "__main__"
    ]
    for code, number in ours[-1:]:
        place = "At" if code.co_name.startswith("<") else f"In {code.co_name}, at"
        lines.append(f"{place} the line: {linecache.getline(code.co_filename, number).strip()}")
    if isinstance(error, NameError):
        lines.append("The name may belong to a task that is not done, or to a cell not yet run.")
    if "from dtype('int64') to dtype('int32')" in text:
        lines.append("In a browser, NumPy counts with 32 bits. Add .astype(int) to the array.")
    return lines


def go_on(shell: InteractiveShell) -> None:
    """From now on, a cell that needs a missing answer says so, and Run All does not stop at it."""
    shell.set_custom_exc(_UNFINISHED, _show)
    shell.events.register("post_run_cell", _forgive)


def _show(shell: InteractiveShell, kind: type, error: Exception, *_: object, **__: object) -> None:
    if isinstance(error, NotImplementedError):
        notice("waiting", "This cell needs an answer that is not written yet.", *explain(error))
    else:
        notice("failed", "This cell stopped at a name that is not defined.", *explain(error))


def _forgive(result: ExecutionResult | None) -> None:
    if result and isinstance(result.error_in_exec, _UNFINISHED):
        result.error_in_exec = None
