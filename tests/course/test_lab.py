import json
import os
import re
import secrets
import subprocess
import sys
import time
from urllib.request import ProxyHandler, build_opener


def test_authors_get_the_sources_with_their_tools_and_no_copy(tmp_path):
    (tmp_path / "chapters").mkdir()
    for name in ("_config.yml", "_toc.yml", "chapters/mine.md"):
        (tmp_path / name).touch()
    token, runtime = secrets.token_hex(), tmp_path / "runtime"
    private = {"JUPYTER_RUNTIME_DIR": str(runtime), "JUPYTER_CONFIG_DIR": str(tmp_path / "config")}
    command = [sys.executable, "-c", "from lectures_lib.course.cli import app; app()", "lab"]
    command += ["--sources", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += ["--LabApp.extension_manager=readonly"]
    settings = os.environ | private | {"JUPYTER_TOKEN": token}
    with subprocess.Popen(command, cwd=tmp_path, env=settings) as process:
        try:
            while not list(runtime.glob("jpserver-*.html")):
                assert process.poll() is None
                time.sleep(0.2)
            server = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
            opener = build_opener(ProxyHandler({}))
            page = opener.open(f"{server['url']}lab?token={token}", timeout=120).read().decode()
        finally:
            process.terminate()
    assert server["root_dir"] == str(tmp_path / "chapters")
    disabled = re.search(r'"disabledExtensions": (\[.*?\])', page)[1]
    assert "validate-assignment" in disabled
    assert "create-assignment" not in disabled and "jupyterlab-myst" not in disabled
    assert not (tmp_path / "notebooks").exists()
