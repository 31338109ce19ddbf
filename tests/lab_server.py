"""`lectures lab`, running on this machine only and with settings of its own."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

import psutil

LECTURES = (sys.executable, "-c", "from lectures_lib.course.cli import app; app()")
_OFFLINE = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",  # the default one can ask an index
]


@contextmanager
def running(folder, *options, lectures=LECTURES, variables=os.environ):
    """Start it in the folder, and yield the server's record: its `url`, `token` and `root_dir`."""
    private = {f"JUPYTER_{kind}_DIR": str(folder / kind.lower()) for kind in ("CONFIG", "RUNTIME")}
    settings = variables | private | {"JUPYTER_TOKEN": secrets.token_hex()}
    command = [*lectures, "lab", *options, *_OFFLINE]
    with subprocess.Popen(command, cwd=folder, env=settings) as process:
        try:
            while not list(folder.glob("runtime/jpserver-*.html")):
                assert process.poll() is None
                time.sleep(0.2)
            server = json.loads(next(folder.glob("runtime/jpserver-*.json")).read_text())
            yield server
        finally:
            process.terminate()
    assert not psutil.pid_exists(server["pid"]), "JupyterLab outlived the command"


def get(server, path):
    opener = build_opener(ProxyHandler({}))
    opener.addheaders = [("Authorization", f"token {server['token']}")]
    return opener.open(server["url"] + path, timeout=120)
