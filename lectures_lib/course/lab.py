"""Running JupyterLab on a folder, without the extensions that would mislead there."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

# Validate passes work that grading fails, and the others need an exchange that nobody has set up.
_NBGRADER = ("assignment-list", "course-list", "formgrader", "menu", "validate-assignment")
_NEVER = [f"@jupyter/nbgrader:{plugin}" for plugin in _NBGRADER]
_NEVER += ["@jupyterlab/apputils-extension:announcements"]  # its question covers the text
_FOR_AUTHORS = ["@jupyter/nbgrader:create-assignment", "jupyterlab-myst"]


def open_notebooks(start: Path, options: list[str]) -> int:
    """Show the students' notebooks, beginning with this one."""
    first = f"--LabApp.default_url=/lab/tree/{start.name}"
    return _run(start.parent, [first, *options], _NEVER + _FOR_AUTHORS)


def open_sources(book: Path, options: list[str]) -> int:
    """Show the book's own files, with the tools for MyST and for marking a master's cells."""
    return _run(book / "chapters", options, _NEVER)


def _run(folder: Path, options: list[str], disabled: list[str]) -> int:
    """Run JupyterLab until it is stopped, and return its exit code. No setting is stored."""
    with tempfile.TemporaryDirectory(prefix="lectures-") as settings:
        page = Path(settings, "labconfig/page_config.json")
        page.parent.mkdir()
        page.write_text(json.dumps({"disabledExtensions": dict.fromkeys(disabled, True)}))
        paths = os.pathsep.join(filter(None, [settings, os.environ.get("JUPYTER_CONFIG_PATH")]))
        command = [sys.executable, "-m", "jupyterlab", str(folder), *options]
        with subprocess.Popen(command, env=os.environ | {"JUPYTER_CONFIG_PATH": paths}) as process:
            signal.signal(signal.SIGTERM, lambda *_: process.terminate())
            while True:
                # Ctrl+C reaches JupyterLab too, which asks before it shuts down; wait for that.
                with suppress(KeyboardInterrupt):
                    return process.wait()
